#include "tool/symbol/source_map.h"

#include "tool/symbol/debug_file.h"

#include <dwarf.h>

enum { MOST_NESTING = 1024 };

/* A function's code, or one inlined copy of it. A chain is known by its innermost scope. */
struct scope {
    Dwarf_Die entry;
    struct source_link link; /* only `outer`, until it is asked for */
};

struct call {
    struct extent extent; /* one byte of the instruction */
    Dwarf_Die callee;
};

typedef ARRAY(struct source_range) ranges;

struct unit {
    Dwarf_Die entry;
    bool is_built;
    ranges ranges; /* in order and apart, once it is built */
    ARRAY(struct call) calls;
};

struct unit_range {
    struct extent extent;
    size_t unit;
};

struct source_map {
    const struct binary *binary;
    ARRAY(struct unit) units;
    ARRAY(struct unit_range) unit_ranges;
    ARRAY(struct scope) scopes;
    struct debug_names names;
    bool lacks_split_unit; /* and the user was warned */
};

/* Gives the entry's ranges in turn; `*position` starts at 0. Skips the ranges of code that the
 * linker dropped, which it leaves at addresses near 0. */
static bool next_extent(const struct source_map *map, Dwarf_Die *entry, ptrdiff_t *position,
                        Dwarf_Addr *base, struct extent *extent)
{
    while ((*position = dwarf_ranges(entry, *position, base, &extent->low, &extent->high)) > 0)
        if (extent->low > 1 && extent->low < extent->high &&
            binary_segment_at(map->binary, extent->low))
            return true;
    return false;
}

struct source_map *source_map_new(const struct binary *binary)
{
    struct source_map *map = allocate(1, sizeof *map);
    map->binary = binary;
    ARRAY_ADD(map->scopes, (struct scope){.link.outer = UNKNOWN_CHAIN});
    Dwarf_CU *unit = NULL;
    Dwarf_Die entry;
    while (binary->dwarf &&
           dwarf_get_units(binary->dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0) {
        Dwarf_Addr base = 0;
        struct extent extent;
        for (ptrdiff_t position = 0;
             entry.addr && next_extent(map, &entry, &position, &base, &extent);)
            ARRAY_ADD(map->unit_ranges, (struct unit_range){extent, map->units.count});
        ARRAY_ADD(map->units, (struct unit){.entry = entry});
    }
    sort(map->unit_ranges.items, map->unit_ranges.count, sizeof(struct unit_range), extent_compare);
    return map;
}

void source_map_free(struct source_map *map)
{
    for (size_t i = 0; i < map->units.count; i++) {
        free(map->units.items[i].ranges.items);
        free(map->units.items[i].calls.items);
    }
    free(map->units.items);
    free(map->unit_ranges.items);
    free(map->scopes.items);
    debug_names_free(&map->names);
    free(map);
}

/* Returns UNKNOWN_CHAIN if the entry has no code. */
static uint32_t add_scope(struct source_map *map, struct unit *unit, Dwarf_Die *entry,
                          uint32_t outer)
{
    uint32_t chain = (uint32_t)map->scopes.count;
    size_t known = unit->ranges.count;
    Dwarf_Addr base = 0;
    struct extent extent;
    for (ptrdiff_t position = 0; next_extent(map, entry, &position, &base, &extent);)
        ARRAY_ADD(unit->ranges, (struct source_range){extent, chain});
    if (unit->ranges.count == known)
        return UNKNOWN_CHAIN;
    ARRAY_ADD(map->scopes, (struct scope){*entry, {.outer = outer}});
    return chain;
}

static void add_call(struct unit *unit, Dwarf_Die *entry)
{
    Dwarf_Attribute value;
    Dwarf_Die callee;
    Dwarf_Addr address;
    if (!debug_reference(entry, DW_AT_call_origin, &callee) &&
        !debug_reference(entry, DW_AT_abstract_origin, &callee))
        return;
    if (dwarf_formaddr(dwarf_attr(entry, DW_AT_call_return_pc, &value), &address) == 0 ||
        dwarf_lowpc(entry, &address) == 0)
        address--;
    else if (dwarf_formaddr(dwarf_attr(entry, DW_AT_call_pc, &value), &address) != 0)
        return;
    ARRAY_ADD(unit->calls, (struct call){{address, address + 1}, callee});
}

static void walk(struct source_map *map, struct unit *unit, Dwarf_Die *parent, uint32_t chain,
                 int nesting)
{
    Dwarf_Die entry;
    if (nesting == MOST_NESTING || dwarf_child(parent, &entry) != 0)
        return;
    do {
        switch (dwarf_tag(&entry)) {
        case DW_TAG_subprogram: /* a function of its own, even inside another */
            if (!dwarf_hasattr(&entry, DW_AT_declaration))
                walk(map, unit, &entry, add_scope(map, unit, &entry, UNKNOWN_CHAIN), nesting + 1);
            break;
        case DW_TAG_inlined_subroutine:
            if (chain != UNKNOWN_CHAIN)
                walk(map, unit, &entry, add_scope(map, unit, &entry, chain), nesting + 1);
            break;
        case DW_TAG_call_site:
        case DW_TAG_GNU_call_site:
            if (chain != UNKNOWN_CHAIN)
                add_call(unit, &entry);
            break;
        default: walk(map, unit, &entry, chain, nesting + 1);
        }
    } while (dwarf_siblingof(&entry, &entry) == 0);
}

static int outermost_first(const void *left, const void *right)
{
    const struct source_range *a = left;
    const struct source_range *b = right;
    return a->extent.low != b->extent.low ? COMPARE(a->extent.low, b->extent.low)
                                          : COMPARE(a->chain, b->chain);
}

static void append_range(ranges *flat, struct extent extent, uint32_t chain)
{
    struct source_range *last = flat->count ? &flat->items[flat->count - 1] : NULL;
    if (last && last->chain == chain && last->extent.high == extent.low)
        last->extent.high = extent.high;
    else
        ARRAY_ADD(*flat, (struct source_range){extent, chain});
}

/* Gives each address to the innermost of the nested ranges that hold it. */
static ranges flatten(ranges nested)
{
    sort(nested.items, nested.count, sizeof *nested.items, outermost_first);
    ranges flat = {0};
    size_t open = 0; /* the ranges that have begun form a stack at the front of `nested` */
    uint64_t reached = 0;
    for (size_t i = 0; i <= nested.count; i++) {
        uint64_t next = i < nested.count ? nested.items[i].extent.low : UINT64_MAX;
        while (open > 0 && reached < next) {
            const struct source_range *inner = &nested.items[open - 1];
            uint64_t end = MIN(inner->extent.high, next);
            if (end > reached) {
                append_range(&flat, (struct extent){reached, end}, inner->chain);
                reached = end;
            }
            open -= inner->extent.high <= reached;
        }
        reached = next;
        if (i < nested.count)
            nested.items[open++] = nested.items[i];
    }
    free(nested.items);
    return flat;
}

/* With -gsplit-dwarf the binary has only a unit's lines, and its entries are in another file. */
static Dwarf_Die root_of(struct source_map *map, struct unit *unit)
{
    uint8_t kind = 0;
    Dwarf_Die split = {0};
    dwarf_cu_info(unit->entry.cu, NULL, &kind, NULL, &split, NULL, NULL, NULL);
    if (kind != DW_UT_skeleton)
        return unit->entry;
    if (split.addr)
        return split;
    if (!map->lacks_split_unit)
        debug_file_explain_split(map->binary, &unit->entry);
    map->lacks_split_unit = true;
    return unit->entry;
}

static struct unit *unit_at(struct source_map *map, uint64_t address)
{
    const struct unit_range *range = EXTENTS_FIND(map->unit_ranges, address);
    if (!range)
        return NULL;
    struct unit *unit = &map->units.items[range->unit];
    if (!unit->is_built) {
        Dwarf_Die root = root_of(map, unit);
        walk(map, unit, &root, UNKNOWN_CHAIN, 0);
        unit->ranges = flatten(unit->ranges);
        sort(unit->calls.items, unit->calls.count, sizeof(struct call), extent_compare);
        unit->is_built = true;
    }
    return unit;
}

struct source_range source_map_range(struct source_map *map, uint64_t address)
{
    const struct unit *unit = unit_at(map, address);
    const struct source_range *found = unit ? EXTENTS_FIND(unit->ranges, address) : NULL;
    if (found)
        return *found;
    struct source_range unknown = {{address, UINT64_MAX}, UNKNOWN_CHAIN};
    size_t next = extents_up_to(map->unit_ranges.items, map->unit_ranges.count,
                                sizeof(struct unit_range), address);
    if (next < map->unit_ranges.count)
        unknown.extent.high = map->unit_ranges.items[next].extent.low;
    if (!unit)
        return unknown;
    next = extents_up_to(unit->ranges.items, unit->ranges.count, sizeof unknown, address);
    if (next < unit->ranges.count && unit->ranges.items[next].extent.low < unknown.extent.high)
        unknown.extent.high = unit->ranges.items[next].extent.low;
    return unknown;
}

struct source_link source_map_link(struct source_map *map, uint32_t chain)
{
    struct scope *scope = &map->scopes.items[chain];
    struct source_link *link = &scope->link;
    if (link->function.name)
        return *link;
    link->function = debug_function(&map->names, &scope->entry);
    link->call = (struct source_place){"", 0};
    if (link->outer != UNKNOWN_CHAIN)
        link->call =
            (struct source_place){debug_file_attribute(&map->names, &scope->entry, DW_AT_call_file),
                                  debug_line_attribute(&scope->entry, DW_AT_call_line)};
    return *link;
}

struct source_place source_map_place(struct source_map *map, uint64_t address)
{
    struct unit *unit = unit_at(map, address);
    Dwarf_Line *row = unit ? dwarf_getsrc_die(&unit->entry, address) : NULL;
    int line = 0;
    if (!row || dwarf_lineno(row, &line) != 0 || line <= 0)
        return (struct source_place){"", 0};
    return (struct source_place){
        debug_path(&map->names, &unit->entry, dwarf_linesrc(row, NULL, NULL)), (uint32_t)line};
}

uint64_t source_map_next_line(struct source_map *map, uint64_t address)
{
    struct unit *unit = unit_at(map, address);
    Dwarf_Lines *rows;
    size_t high;
    uint64_t next = UINT64_MAX;
    if (!unit || dwarf_getsrclines(&unit->entry, &rows, &high) != 0)
        return next;
    for (size_t low = 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        Dwarf_Addr start = 0;
        dwarf_lineaddr(dwarf_onesrcline(rows, middle), &start);
        if (start > address) {
            next = start;
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return next;
}

void source_map_callees(struct source_map *map, struct extent extent, struct keys *callees)
{
    struct unit *unit = unit_at(map, extent.low);
    if (!unit)
        return;
    struct call *calls = unit->calls.items;
    for (size_t i = extents_up_to(calls, unit->calls.count, sizeof *calls, extent.low - 1);
         i < unit->calls.count && calls[i].extent.low < extent.high; i++)
        keys_intern(callees, debug_function(&map->names, &calls[i].callee).name);
}
