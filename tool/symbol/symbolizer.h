/* Gives names to the addresses of one profile. Each binary is read once and each address is worked
 * out once, however many files and processes have them. */
#ifndef TOOL_SYMBOL_SYMBOLIZER_H
#define TOOL_SYMBOL_SYMBOLIZER_H

#include "tool/symbol/binaries.h"
#include "tool/symbol/source_map.h"
#include "tool/symbol/symbols.h"

/* A binary, with what has been read from it. */
struct source {
    const struct binary *binary;
    struct symbols symbols;
    struct source_map *map;
};

/* `binaries` outlives it. */
struct symbolizer *symbolizer_new(struct profile *profile, struct binaries *binaries)
    __attribute__((returns_nonnull));

/* What it has put in the profile stays. */
void symbolizer_free(struct symbolizer *symbolizer);

/* Returns the frames at an address in a module, innermost first; they last as long as the
 * symbolizer. There are none if the binary is missing or is another build. Unless `is_quiet`, the
 * user is warned of that, once. */
struct stack symbolizer_frames(struct symbolizer *symbolizer, uint32_t module, uint64_t address,
                               bool is_quiet);

/* As name_variable in tool/format/namer.h. */
char *symbolizer_variable(struct symbolizer *symbolizer, uint32_t module, uint64_t address,
                          uint64_t distance);

/* Returns a module's binary, or NULL. `*search` says why, and the user is told nothing. */
const struct source *symbolizer_source(struct symbolizer *symbolizer, uint32_t module,
                                       const struct search_result **search);

/* From an address in a profile's module to the link-time one, and back. */
uint64_t source_linked_address(const struct source *source, const struct module *module,
                               uint64_t address);
uint64_t source_mapped_address(const struct source *source, const struct module *module,
                               uint64_t linked);

/* Sets `*extent` to that of the function that holds a link-time address. False if none is known to,
 * as in the padding between two functions. */
bool source_function_extent(const struct source *source, uint64_t linked, struct extent *extent);

#endif
