#include "tool/symbol/emitted.h"

#include "tool/symbol/demangle.h"

#include <inttypes.h>
#include <string.h>

/* Prefer the symbol's name, since the debug data gives a clone the name of its original. */
static char *name_of(const struct symbol *symbol, const char *described)
{
    char *name = demangle_if_readable(symbol->name);
    if (name)
        return name;
    if (!described)
        return copy_string(symbol->name);
    return format_string("%s%s", described, symbol->name + strcspn(symbol->name, "."));
}

struct emitted emitted_function(struct source_map *map, const struct symbol *symbol,
                                const struct source_function *described)
{
    struct emitted emitted = {name_of(symbol, described->name),
                              described->name
                                  ? (struct source_place){described->file, described->line}
                                  : source_map_place(map, symbol->extent.low)};
    /* A function with debug data keeps its place from there, so that it equals its inlined copies.
     * But with no line it could equal a namesake too, so then the symbol's file and a number are
     * used. */
    if (emitted.place.line || (described->name && !symbol->has_namesake))
        return emitted;
    emitted.place.file = symbol->file;
    if (symbol->twins_before) {
        char *numbered = format_string("%s#%" PRIu32, emitted.name, symbol->twins_before + 1);
        free(emitted.name);
        emitted.name = numbered;
    }
    return emitted;
}
