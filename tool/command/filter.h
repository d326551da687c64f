/* The options that narrow a profile to some of its samples and frames. */
#ifndef TOOL_COMMAND_FILTER_H
#define TOOL_COMMAND_FILTER_H

#include "tool/command/selector.h"
#include "tool/command/time_filter.h"
#include "tool/report/remarks.h"

/* POSIX extended regular expressions, of which any one may match. Empty when zeroed. */
struct filter {
    words patterns[FILTER_HIDE + 1];
    struct time_filter time;
    bool drops_idle;
    bool may_leave_nothing; /* of the sample type */
    bool is_mine;           /* hides the system's frames, last of all */
    bool is_strict;         /* any pattern that matches nothing is fatal */
};

#define FILTER_OPTION(filter, kind, name, help)                       \
    {                                                                 \
        name, 0, "PATTERN", help, .values = &(filter)->patterns[kind] \
    }

/* For a command's list of options. */
#define OPTIONS_WINDOW_FILTER(filter)                                                             \
    FILTER_OPTION(filter, FILTER_FOCUS, "focus",                                                  \
                  "keep stacks with such a function, file or module"),                            \
        FILTER_OPTION(filter, FILTER_IGNORE, "ignore",                                            \
                      "drop stacks with such a function, file or module"),                        \
        FILTER_OPTION(filter, FILTER_HIDE, "hide", "give such frames' weight to their callers"),  \
        {"mine", 0, NULL, "hide the system's libraries and headers", .flag = &(filter)->is_mine}, \
        FILTER_OPTION(filter, FILTER_THREAD, "thread", "keep threads with such a name or id"),    \
        FILTER_OPTION(filter, FILTER_PROCESS, "process",                                          \
                      "keep processes with such a name, command line or id"),                     \
        FILTER_OPTION(filter, FILTER_LOCK, "lock", "keep such a lock's waits and holders"),       \
    {                                                                                             \
        "not-idle", 0, NULL, "drop the threads that only waited for work",                        \
            .flag = &(filter)->drops_idle                                                         \
    }

/* The same with those that need the whole timeline, which a live window lacks. */
#define OPTIONS_FILTER(filter)                                                              \
    OPTIONS_WINDOW_FILTER(filter),                                                          \
        FILTER_OPTION(filter, FILTER_SPAN, "span", "keep what a thread did in such spans"), \
        {"slower-than", 0, "TIME", "keep spans that took longer, such as 80ms",             \
         .value = &(filter)->time.slower_than},                                             \
    {                                                                                       \
        "range", 0, "FROM-TO", "keep a stretch of the timeline, such as 1.5s-2s",           \
            .value = &(filter)->time.range                                                  \
    }

static inline bool filter_chooses_spans(const struct filter *filter)
{
    return filter->time.slower_than || filter->patterns[FILTER_SPAN].count > 0;
}

/* Leaves in the profile what passes. Its samples, stacks and tags get new numbers. A bad pattern is
 * fatal, and so is one that leaves nothing of `type`. */
void filter_apply(const struct filter *filter, struct profile *profile,
                  const struct sample_type *type);

/* The same for profiles that are compared: it is enough that something is left of one. */
void filter_apply_all(const struct filter *filter, struct profile *const *profiles,
                      const struct sample_type *const *types, size_t count);

/* For a command that filters one window after another, of which any may have no match.
 * filter_check() is fatal for a bad pattern. filter_window() adds a line to `remarks` for each
 * pattern that matches nothing. It leaves --mine to the caller, whose user may turn that off. */
void filter_check(const struct filter *filter);
void filter_window(const struct filter *filter, struct profile *profile, remarks *list);

/* Whether it takes frames or whole stacks away, so that weights no longer go with calls. */
bool filter_cuts_stacks(const struct filter *filter);

/* Returns, for free(), its options, such as "--focus main --hide libc"; NULL if it has none. */
char *filter_options(const struct filter *filter);

void filter_free(struct filter *filter);

#endif
