/* What the commands have in common: their description, and the reading of their options. */
#ifndef TOOL_COMMAND_COMMAND_H
#define TOOL_COMMAND_COMMAND_H

#include "tool/base/memory.h"
#include "tool/symbol/fetch.h"

#include <stdbool.h>
#include <stdint.h>

typedef ARRAY(const char *) words;

struct command {
    const char *name;
    const char *summary;     /* for the list of commands: a few words */
    const char *usage;       /* what follows "mcount NAME" */
    const char *description; /* whole lines of at most 80 columns */
    const char *example;     /* one command line */
    bool options_come_first; /* the first operand ends them */
    /* Gets the arguments from its own name on, and returns the exit status. */
    int (*run)(int count, char **arguments);
};

extern const struct command annotate_command, diff_command, export_command, gprof_command,
    merge_command, record_command, report_command, run_command, sources_command, top_command;

/* Has one of `flag`, `value` and `values`. A list of them ends with {0}. */
struct command_option {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* its name in the help; NULL for a flag */
    const char *help;     /* at most 54 columns */
    bool *flag;
    const char **value; /* gets the last one given */
    words *values;      /* gets all */
};

#define OPTION_DEBUGINFOD                                                                        \
    {                                                                                            \
        "debuginfod", 0, NULL, "fetch debug data from DEBUGINFOD_URLS", .flag = &fetch_is_wanted \
    }

/* The options of every command that reads profiles. Give it a `words *`. */
#define OPTION_EXE(list)                                                                        \
    {"exe", 0, "BINARY", "the program of a gmon.out, or one that was moved", .values = (list)}, \
        OPTION_DEBUGINFOD

/* Stores the options and returns the operands. Answers --help and exits. Bad usage is fatal. */
words command_parse(const struct command *command, const struct command_option *options, int count,
                    char **arguments);

/* Returns the place of `value` in `choices`, which ends with NULL. Letter case and spaces around
 * it do not matter. Any other value is fatal. */
size_t command_choose(const char *option, const char *value, const char *const *choices);

/* Such a list as "a, b or c". */
struct choice_list {
    char text[256];
};

struct choice_list command_list_choices(const char *const *choices);

/* Returns a whole number of 1 or more, or SIZE_MAX for NULL. Any other value is fatal. */
size_t command_count(const char *option, const char *value);

/* Returns the nanoseconds in a number of seconds, such as 10 or 0.5. Any other value is fatal. */
int64_t command_seconds(const char *option, const char *value);

/* Is fatal, and points to the command's help. */
_Noreturn void command_misused(const struct command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
