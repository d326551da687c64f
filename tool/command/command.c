#include "tool/command/command.h"

#include "tool/base/message.h"
#include "tool/base/output.h"
#include "tool/base/text.h"

#include <getopt.h>
#include <stdarg.h>
#include <string.h>

enum { MOST_OPTIONS = 24, FIRST_LONG_OPTION = 256, HELP_WIDTH = 53 };

static _Noreturn void show_help(const struct command *command, const struct command_option *options)
{
    FILE *out = output_open(NULL);
    fprintf(out, "Usage: mcount %s %s\n\n%s\nOptions:\n", command->name, command->usage,
            command->description);
    for (const struct command_option *option = options; option->name; option++) {
        char letter[] = {'-', option->letter, ',', '\0'};
        char *spelling =
            format_string("%s %s", option->name, option->argument ? option->argument : "");
        const char *space =
            strlen(option->help) > HELP_WIDTH ? memrchr(option->help, ' ', HELP_WIDTH) : NULL;
        int length = (int)(space ? (size_t)(space - option->help) : strlen(option->help));
        fprintf(out, "  %3s --%-18s %.*s\n", option->letter ? letter : "", spelling, length,
                option->help);
        if (space)
            fprintf(out, "%*s\n", 80 - HELP_WIDTH - 1 + (int)strlen(space), space);
        free(spelling);
    }
    fprintf(out, "  -h, --%-18s show this\n\nExample:\n  %s\n", "help", command->example);
    output_close(out);
    exit(0);
}

void command_misused(const struct command *command, const char *format, ...)
{
    char problem[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    fatal("%s; see 'mcount %s --help'", problem, command->name);
}

static void store(const struct command_option *option, const char *argument)
{
    if (option->flag)
        *option->flag = true;
    else if (option->value)
        *option->value = argument;
    else
        ARRAY_ADD(*option->values, argument);
}

static _Noreturn void refuse(const struct command *command, int code, const char *word)
{
    if (code == ':')
        command_misused(command, "%s needs a value", word);
    if (optopt >= FIRST_LONG_OPTION)
        command_misused(command, "%.*s takes no value", (int)strcspn(word, "="), word);
    if (optopt)
        command_misused(command, "unknown option -%c", optopt);
    command_misused(command, "unknown option %s", word);
}

words command_parse(const struct command *command, const struct command_option *options, int count,
                    char **arguments)
{
    struct option longs[MOST_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    char letters[2 * MOST_OPTIONS + 4];
    char *end = stpcpy(letters, command->options_come_first ? "+:h" : ":h");
    for (int i = 0; i < MOST_OPTIONS && options[i].name; i++) {
        longs[i + 1] = (struct option){options[i].name, options[i].argument != NULL, NULL,
                                       FIRST_LONG_OPTION + i};
        if (options[i].letter) {
            *end++ = options[i].letter;
            end = stpcpy(end, options[i].argument ? ":" : "");
        }
    }

    for (int code; (code = getopt_long(count, arguments, letters, longs, NULL)) != -1;) {
        if (code == 'h')
            show_help(command, options);
        if (code == ':' || code == '?')
            refuse(command, code, arguments[optind - 1]);
        for (int i = 0; options[i].name; i++)
            if (code == FIRST_LONG_OPTION + i || code == options[i].letter)
                store(&options[i], optarg);
    }
    fetch_start();
    words operands = {0};
    for (int i = optind; i < count; i++)
        ARRAY_ADD(operands, arguments[i]);
    return operands;
}

size_t command_count(const char *option, const char *value)
{
    if (!value)
        return SIZE_MAX;
    char *rest;
    long count = strtol(value, &rest, 10);
    if (count < 1 || !text_is_word(rest, ""))
        fatal("%s %s: expected a whole number, 1 or more", option, value);
    return (size_t)count;
}

int64_t command_seconds(const char *option, const char *value)
{
    char *rest;
    double seconds = strtod(value, &rest);
    if (!(seconds >= 0.01 && seconds <= 1e9) ||
        !(text_is_word(rest, "") || text_is_word(rest, "s")))
        fatal("%s %s: expected seconds from 0.01 to 1000000000, such as 10 or 0.5", option, value);
    return (int64_t)(seconds * 1e9);
}

struct choice_list command_list_choices(const char *const *choices)
{
    struct choice_list list = {""};
    for (size_t i = 0; choices[i]; i++) {
        size_t length = strlen(list.text);
        const char *between = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
        snprintf(list.text + length, sizeof list.text - length, "%s%s", between, choices[i]);
    }
    return list;
}

size_t command_choose(const char *option, const char *value, const char *const *choices)
{
    for (size_t i = 0; choices[i]; i++)
        if (text_is_word(value, choices[i]))
            return i;
    fatal("%s %s: expected %s", option, value, command_list_choices(choices).text);
}
