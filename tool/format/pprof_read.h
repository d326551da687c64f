/* Reads profile.proto: ours, as docs/pprof.md describes it, and that of other producers. */
#ifndef TOOL_FORMAT_PPROF_READ_H
#define TOOL_FORMAT_PPROF_READ_H

#include "tool/base/message.h"
#include "tool/model/profile.h"

/* What gives names to the addresses that a file leaves without. */
struct namer {
    /* Returns the frames at an address in a module of the profile, innermost first, or none. They
     * last as long as the namer. With `is_quiet`, a binary that cannot be used gets no message. */
    struct stack (*frames_at)(void *context, uint32_t module, uint64_t address, bool is_quiet);
    /* Returns the name that people know a linker's name by, for free(). */
    char *(*demangle)(const char *system_name);
    void *context;
};

/* Adds a file's content, gzipped or not, to the profile. `namer` may be NULL. After a failure the
 * profile is sound, and may hold a part of the file. */
bool pprof_read(struct profile *profile, const void *data, size_t size, const struct namer *namer,
                struct error *error);

#endif
