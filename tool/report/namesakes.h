/* Display names that tell apart functions of one name, such as static ones and overloads. */
#ifndef TOOL_REPORT_NAMESAKES_H
#define TOOL_REPORT_NAMESAKES_H

#include "tool/model/profile.h"

struct namesake {
    const struct function *function;
    const char *module; /* its file name */
    char *display_name; /* namesakes_free() frees it */
};

/* Sets each display name, which starts as NULL. It is the function's name, with the least that
 * tells it from any others of that name in the list, as in "step (a.c:7)". With `shows_modules`,
 * being in different modules is enough. */
void namesakes_distinguish(struct namesake *list, size_t count, bool shows_modules);

/* Returns the same for all the functions of a profile, by number. */
struct namesake *namesakes_new(const struct profile *profile, bool shows_modules)
    __attribute__((returns_nonnull));

/* namesakes_new() for an output that shows modules. */
struct namesake *namesakes_of(const struct profile *profile) __attribute__((returns_nonnull));
void namesakes_free(struct namesake *list, size_t count);

#endif
