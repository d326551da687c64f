/* The list of every kind of data. */
#ifndef LIBMCOUNT_PROFILE_SOURCES_H
#define LIBMCOUNT_PROFILE_SOURCES_H

#include "libmcount/source/source.h"

/* It ends with NULL. */
INTERNAL const struct source *const sources[];

/* Calls one of the functions of struct source, in each source that has it. The arguments may refer
 * to `*source`. */
#define SOURCES_CALL(function, ...)                                       \
    for (const struct source *const *source = sources; *source; source++) \
        if ((*source)->function)                                          \
    (*source)->function(__VA_ARGS__)

#endif
