#include "tool/symbol/emitted.h"

#include "tool/symbol/demangle.h"

#include <inttypes.h>
#include <string.h>

/* The symbol comes first, since the debug data calls a clone by its original's name. */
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
    /* A described function has to stay equal to its inlined copies, unless that would also make it
     * equal to another function. */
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
