/* Finds code that is still in use, but whose calls are no longer counted. */
#ifndef TOOL_REPORT_UNCOUNTED_H
#define TOOL_REPORT_UNCOUNTED_H

#include "tool/model/profile.h"

enum uncounted {
    UNCOUNTED_NOT,
    UNCOUNTED_FUNCTION, /* it has lost the hook, perhaps with the rest of its library */
    UNCOUNTED_HELPER,   /* it is in a program that ran, and counted no calls */
    UNCOUNTED_PROGRAM,  /* the same for the profile's executable; or no calls were counted at all */
};

/* Returns, for free(), the state in `new` of each function that has calls in `old`. A filter hides
 * what ran, so call it first. */
enum uncounted *uncounted_functions(const struct profile *old, const struct profile *new)
    __attribute__((returns_nonnull));

#endif
