/* What is known of how and when each of a profile's modules was built. */
#ifndef TOOL_EXPORT_BUILDS_H
#define TOOL_EXPORT_BUILDS_H

#include "tool/model/profile.h"

struct build {
    /* Since 1970, or 0 if unknown. A newer source file may not match the module's line numbers. */
    int64_t done_by_ns;
    bool lacks_debug_data; /* so -g would give it lines */
};

/* Returns one for each module, for free(). */
struct build *builds_of(const struct profile *profile) __attribute__((returns_nonnull));

#endif
