/* The name and place of a function that the compiler emitted, from its symbol and debug data. */
#ifndef TOOL_SYMBOL_EMITTED_H
#define TOOL_SYMBOL_EMITTED_H

#include "tool/symbol/source_map.h"
#include "tool/symbol/symbols.h"

/* No two symbols have the same name, system name and place, unless they are copies of one function
 * in the source. */
struct emitted {
    char *name;                /* for free() */
    struct source_place place; /* without debug data, a static function still has its file */
};

/* `described` is the outermost function that the map has in the symbol's code. Its name is NULL if
 * there is none. A cold part gives the result of its function. */
struct emitted emitted_function(struct source_map *map, const struct symbols *symbols,
                                const struct symbol *symbol,
                                const struct source_function *described);

#endif
