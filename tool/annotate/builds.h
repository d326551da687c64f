/* What is known of how and when each of a profile's modules was built. */
#ifndef TOOL_ANNOTATE_BUILDS_H
#define TOOL_ANNOTATE_BUILDS_H

#include "tool/model/profile.h"
#include "tool/symbol/binary.h"

struct build {
    /* Since 1970, or 0 if unknown. A newer source file may not match the module's line numbers. */
    int64_t done_by_ns;
    bool lacks_debug_data; /* so -g would give it lines */
};

/* `binary` is the module's build, or NULL. */
int64_t build_done_by_ns(const struct module *module, const struct binary *binary);

/* Returns one for each module, for free(). */
struct build *builds_of(const struct profile *profile) __attribute__((returns_nonnull));

#endif
