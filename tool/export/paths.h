/* Stacks joined from their outermost frames, so that what they share is stored once. Unlike the
 * call tree it keeps source lines apart, and takes stacks that have no weight. */
#ifndef TOOL_EXPORT_PATHS_H
#define TOOL_EXPORT_PATHS_H

#include "tool/model/profile.h"

enum { NO_PATH = -1 };

/* A frame without its address. */
struct site {
    const char *file;
    uint32_t function, line;
    uintptr_t is_inlined; /* as wide as it is, so that the struct has no padding */
};

struct path {
    int32_t parent; /* a lower number, or NO_PATH */
    uint32_t site;
};

/* Empty when zeroed. Sites and paths are numbered below their set's `list.count`. */
struct paths {
    struct keys sites, paths;
};

/* Returns the path of a stack, or NO_PATH if it is empty. */
int32_t paths_add(struct paths *paths, const struct profile *profile, struct stack stack);

const struct site *paths_site(const struct paths *paths, uint32_t site);
const struct path *paths_path(const struct paths *paths, uint32_t path);
void paths_free(struct paths *paths);

#endif
