/* The options that narrow a profile to some of its samples. */
#ifndef TOOL_COMMAND_FILTER_H
#define TOOL_COMMAND_FILTER_H

#include "tool/model/profile.h"

/* POSIX extended regular expressions, or NULL. */
struct filter {
    const char *thread, *ignore;
};

#define OPTION_THREAD(filter)                                              \
    {                                                                      \
        "thread", 0, "PATTERN", "keep the threads with such a name or id", \
            .value = &(filter)->thread                                     \
    }
#define OPTION_IGNORE(filter)                                                       \
    {                                                                               \
        "ignore", 0, "PATTERN", "drop stacks with such a function, file or module", \
            .value = &(filter)->ignore                                              \
    }

/* Takes the weight off the samples that do not pass. A bad pattern is fatal, and so is one that
 * matches no thread or leaves nothing of `type`. */
void filter_apply(const struct filter *filter, struct profile *profile,
                  const struct sample_type *type);

#endif
