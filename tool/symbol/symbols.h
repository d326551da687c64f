/* A binary's functions and variables by address, from its symbol tables and its PLT. */
#ifndef TOOL_SYMBOL_SYMBOLS_H
#define TOOL_SYMBOL_SYMBOLS_H

#include "tool/base/keys.h"
#include "tool/symbol/binary.h"
#include "tool/symbol/demangle.h"
#include "tool/symbol/extent.h"

struct symbol {
    struct extent extent;
    const char *name;      /* the linker's, without a version; "NAME@plt" for a PLT entry */
    const char *file;      /* the source of a static function, as the table gives it; or "" */
    uint32_t twins_before; /* for a static function: how many have both its name and its file */
    bool has_namesake;
    bool is_thumb, is_plt;
    bool is_local, has_size;
    bool is_alias; /* the table shows that it is no function of its own */
    uint32_t unit; /* for a static function, the number of its file; or 0 */

    const struct symbol *whole; /* in `list`: the function that a cold part belongs to, or itself */
};

struct variable {
    struct extent extent;
    const char *name; /* the linker's */
};

struct symbols {
    ARRAY(struct variable) variables; /* in order */
    ARRAY(struct symbol) list;        /* in order; of several names for one address, the plainest */
    ARRAY(struct symbol) all;         /* the same, with every name */
    ARRAY(uint64_t) hooks;            /* what calls of the profiling hook go to, or through */
    uint64_t got;
    enum language language; /* a guess, for functions that have no debug data */
    uint32_t units;
    struct keys names;
};

/* Call it after debug_file_read(). The names last as long as both of them. */
void symbols_read(struct symbols *symbols, const struct binary *binary);
void symbols_free(struct symbols *symbols);

/* Returns NULL for an address that is within no symbol's size. */
const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address);

/* Whether the function begins by calling the profiling hook, as one built with -pg does. */
bool symbols_has_hook(const struct symbols *symbols, const struct binary *binary,
                      const struct symbol *symbol);

#endif
