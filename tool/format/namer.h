/* What gives names to the addresses that a file leaves without. */
#ifndef TOOL_FORMAT_NAMER_H
#define TOOL_FORMAT_NAMER_H

#include "tool/model/profile.h"

struct generated_place {
    uint64_t address;
    char *name; /* for free(), or NULL */
};

/* The addresses of code in no file that one process ran. */
struct generated_code {
    int64_t pid;
    int64_t start_ns;               /* when the process began, or 0 if that is not known */
    struct generated_place *places; /* by address */
    size_t count;
};

struct namer {
    /* Returns the frames at an address in a module of the profile, innermost first, or none. They
     * last as long as the namer. With `is_quiet`, a binary that cannot be used gets no message. */
    struct stack (*frames_at)(void *context, uint32_t module, uint64_t address, bool is_quiet);
    /* Returns the name that people know a linker's name by, for free(). */
    char *(*demangle)(const char *system_name);
    /* Sets the names that it finds. */
    void (*name_generated)(void *context, struct generated_code *code);
    /* Returns, for free(), the name of the variable that lies `distance` bytes after an address in
     * a module's code; or NULL. */
    char *(*name_variable)(void *context, uint32_t module, uint64_t address, uint64_t distance);
    void *context;
    bool seeks_lines; /* for addresses that the file has named already */
};

#endif
