/* What gives names to the addresses that a file leaves without. */
#ifndef TOOL_FORMAT_NAMER_H
#define TOOL_FORMAT_NAMER_H

#include "tool/model/profile.h"

struct namer {
    /* Returns the frames at an address in a module of the profile, innermost first, or none. They
     * last as long as the namer. With `is_quiet`, a binary that cannot be used gets no message. */
    struct stack (*frames_at)(void *context, uint32_t module, uint64_t address, bool is_quiet);
    /* Returns the name that people know a linker's name by, for free(). */
    char *(*demangle)(const char *system_name);
    void *context;
};

#endif
