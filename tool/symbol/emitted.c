#include "tool/symbol/emitted.h"

#include "gmon/conventions.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* The symbol's name is preferred, since the debug data gives a clone the name of its original. But
 * Fortran's symbols leave out much: the name of the program, and the host of a procedure. */
static char *name_of(const struct symbol *symbol, const struct source_function *described,
                     enum language language)
{
    bool is_fortran =
        described->name && language == LANGUAGE_FORTRAN && !strchr(described->name, '.');
    char *name = is_fortran ? NULL : demangle_if_readable(symbol->name, language);
    if (name)
        return name;
    if (!described->name)
        return copy_string(symbol->name);
    return format_string("%s%s", described->name, demangle_suffix(symbol->name, language));
}

static int alphabetical(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Returns "a = b" for functions that were folded into one; NULL if the symbol has only one name. A
 * name that C reserves, such as __read, shows that the others are a library's aliases of it. */
static char *folded_name(const struct symbols *symbols, const struct symbol *symbol,
                         enum language language)
{
    enum { MOST_BYTES = 16384 };
    ARRAY(char *) names = {0};
    bool are_aliases = false;
    const struct symbol *all = symbols->all.items;
    for (size_t i = extents_up_to(all, symbols->all.count, sizeof *all, symbol->extent.low);
         i-- > 0 && all[i].extent.low == symbol->extent.low;) {
        if (all[i].is_alias || !all[i].has_size)
            continue;
        char *name = demangle_if_readable(all[i].name, language);
        name = name ? name : copy_string(all[i].name);
        are_aliases |= name[0] == '_' && !islower((unsigned char)name[1]) && !strchr(name, ':');
        ARRAY_ADD(names, name);
    }
    sort(names.items, names.count, sizeof *names.items, alphabetical);
    char *joined = NULL;
    bool is_full = false;
    for (size_t i = 1; i < names.count && !are_aliases && !is_full; i++) {
        if (strcmp(names.items[i], names.items[i - 1]) == 0)
            continue;
        is_full = joined && strlen(joined) > MOST_BYTES;
        char *longer = format_string("%s" FOLDED_SEPARATOR "%s", joined ? joined : names.items[0],
                                     is_full ? "..." : names.items[i]);
        free(joined);
        joined = longer;
    }
    for (size_t i = 0; i < names.count; i++)
        free(names.items[i]);
    free(names.items);
    return joined;
}

struct emitted emitted_function(struct source_map *map, const struct symbols *symbols,
                                const struct symbol *symbol,
                                const struct source_function *described)
{
    symbol = symbol->whole;
    enum language language = described->name ? described->language : symbols->language;
    char *folded = folded_name(symbols, symbol, language);
    struct emitted emitted = {folded ? folded : name_of(symbol, described, language),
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
