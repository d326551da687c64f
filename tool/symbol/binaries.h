/* Finds the binary that each module of a profile was loaded from. */
#ifndef TOOL_SYMBOL_BINARIES_H
#define TOOL_SYMBOL_BINARIES_H

#include "tool/model/profile.h"
#include "tool/symbol/binary.h"

typedef ARRAY(struct binary *) binary_list;

/* It owns the binaries in its lists, and is empty when zeroed. */
struct binaries {
    /* Those that the user named. Each stands in for any module with its build id. The first also
     * stands in for an executable that has none. */
    binary_list named;
    binary_list opened; /* the others, each under the path that its module has */
    const char *copies; /* the folder with the copies of `mcount run`, or NULL */
};

struct search_result {
    struct binary *binary;  /* or NULL */
    const char *debug_path; /* of a separate debug file that the user named, or NULL */
    enum { BINARY_RIGHT, BINARY_MISSING, BINARY_REBUILT, BINARY_NEWER } verdict;
    struct error error; /* for any other verdict than the first */
};

/* Whether one of the binaries that the user named stands in for a module. */
bool binaries_is_named_for(const binary_list *named, size_t place, const struct profile *profile,
                           uint32_t module);

/* A binary that is BINARY_NEWER may be the wrong one, since the module has no build id. */
struct search_result binaries_find(struct binaries *binaries, const struct profile *profile,
                                   uint32_t module);

/* Opens the file at `way` now, to stand in for the one that a process knows as `path`. Returns NULL
 * if it cannot. */
struct binary *binaries_open_as(struct binaries *binaries, const char *way, const char *path);

void binaries_free(struct binaries *binaries);

#endif
