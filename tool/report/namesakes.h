/* Labels that tell functions of one name apart: static ones, overloads, those of other modules. */
#ifndef TOOL_REPORT_NAMESAKES_H
#define TOOL_REPORT_NAMESAKES_H

#include "tool/model/profile.h"

struct namesake {
    const struct function *function;
    const char *module; /* its file name */
    char *label;        /* namesakes_free() frees it, with the list */
};

/* Sets each label, which starts as NULL: the name, and if another in the list has it too, the least
 * that tells them apart, as in "step (a.c:7)". With `shows_modules`, being in different modules is
 * enough. */
void namesakes_label(struct namesake *list, size_t count, bool shows_modules);

/* Returns the same for all the functions of a profile, by number. */
struct namesake *namesakes_apart(const struct profile *profile, bool shows_modules)
    __attribute__((returns_nonnull));

/* That, for an output that shows modules. */
struct namesake *namesakes_of(const struct profile *profile) __attribute__((returns_nonnull));
void namesakes_free(struct namesake *list, size_t count);

#endif
