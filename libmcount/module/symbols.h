/* A loaded file's dynamic symbols, read from its memory. Unlike dlsym this takes no lock, allocates
 * nothing, cannot be replaced by another library, and never answers with an executable's PLT.
 * Context: anywhere, while the file stays loaded. */
#ifndef LIBMCOUNT_MODULE_SYMBOLS_H
#define LIBMCOUNT_MODULE_SYMBOLS_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

struct symbols {
    ElfW(Sym) *first, *end;
    const char *names;
};

/* The whole table, which may be empty. */
struct symbols symbols_of(const struct link_map *file);

/* Whether the file defines this function for others. */
bool symbols_is_function(const ElfW(Sym) *symbol);

/* Goes through the functions and variables of this name that the file defines, one for each
 * version. `previous` is NULL for the first. */
ElfW(Sym) *symbols_next(const struct link_map *file, const char *name, const ElfW(Sym) *previous);

/* The address of the current version among those; NULL if there is none, or a resolver picks it. */
void *symbols_address(const struct link_map *file, const char *name);

/* A place that the loader fills in from a symbol. */
struct reference {
    const struct link_map *file;
    const ElfW(Sym) *symbol;
    const char *name;
    uintptr_t *slot;
    bool is_call; /* and so may not be filled in yet */
};

void symbols_visit_references(const struct link_map *file,
                              void (*visit)(const struct reference *, void *context),
                              void *context);

/* Whether it is one of the names by which compilers call the hook, on any CPU. */
bool symbols_is_hook(const char *name);

#endif
