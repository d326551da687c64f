/* The mcount command: finds the subcommand and runs it. */
#include "tool/base/message.h"
#include "tool/base/output.h"
#include "tool/command/command.h"
#include "tool/report/view.h"

#include <string.h>

static const struct command *const commands[] = {
    &run_command,   &top_command,    &record_command, &report_command, &annotate_command,
    &gprof_command, &export_command, &merge_command,  &diff_command,   &sources_command,
    NULL,
};

static void show_help(FILE *out)
{
    fputs("Usage: mcount COMMAND [ARGUMENTS...]\n\n"
          "Records and reads profiles: where the time went, and exactly how often each\n"
          "function was called.\n\nCommands:\n",
          out);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(out, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs("\nOptions:\n"
          "  --help     show this; after a command, show how to use that\n"
          "  --version  show the version\n\n"
          "Example:\n"
          "  mcount run -- ./a.out && mcount report\n",
          out);
}

static const struct command *find_command(const char *name)
{
    for (const struct command *const *command = commands; *command; command++)
        if (strcmp(name, (*command)->name) == 0)
            return *command;
    fatal("unknown %s '%s'; see 'mcount --help'", name[0] == '-' ? "option" : "command", name);
}

/* For the shell's completion: the values of --by or of --sample. */
static int list_values(const char *option)
{
    for (size_t i = 0; strcmp(option, "--by") == 0 && view_kinds[i].name; i++)
        puts(view_kinds[i].name);
    for (size_t i = 0; strcmp(option, "--sample") == 0 && i < OWN_TYPES; i++)
        puts(type_descriptors[i].name);
    return 0;
}

int main(int count, char **arguments)
{
    if (count < 2) {
        show_help(stderr);
        return STATUS_TROUBLE;
    }
    const char *word = arguments[1];
    if (strcmp(word, "help") == 0 && count > 2)
        return find_command(arguments[2])->run(2, (char *[]){arguments[2], "--help", NULL});
    if (strcmp(word, "--complete") == 0 && count > 2)
        return list_values(arguments[2]);
    bool wants_help = !strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help");
    if (!wants_help && strcmp(word, "--version") != 0)
        return find_command(word)->run(count - 1, arguments + 1);

    FILE *out = output_open(NULL);
    if (wants_help)
        show_help(out);
    else
        fputs("mcount (libmcount) " PACKAGE_VERSION "\n", out);
    output_close(out);
    return 0;
}
