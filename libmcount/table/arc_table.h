/* Any number of arcs, in blocks where they never move, behind a hashed index that grows.
 *
 * These functions may interrupt each other at any instruction, and be abandoned there. At worst an
 * arc is then added twice, so whoever reads the table sums duplicates. Context: anywhere. */
#ifndef LIBMCOUNT_TABLE_ARC_TABLE_H
#define LIBMCOUNT_TABLE_ARC_TABLE_H

#include "libmcount/table/arc.h"

/* Zero is an empty table. */
struct arc_table {
    struct arc_index *index;
    struct arc_block *newest;
    unsigned refusals_left; /* before memory is asked for again */
};

struct arc *arc_table_find(const struct arc_table *table, uintptr_t caller, uintptr_t callee);

/* Returns a new arc with a count of 0, or NULL when memory is exhausted. `callee` is not 0. */
struct arc *arc_table_add(struct arc_table *table, uintptr_t caller, uintptr_t callee);

static inline struct arc *arc_table_intern(struct arc_table *table, uintptr_t caller,
                                           uintptr_t callee)
{
    struct arc *arc = arc_table_find(table, caller, callee);
    return arc ? arc : arc_table_add(table, caller, callee);
}

/* Gets the memory for one more arc now; false if there is none. */
bool arc_table_make_room(struct arc_table *table);

void arc_table_visit(const struct arc_table *table, const struct arc_visitor *visitor);

#endif
