/* Any number of arcs, in blocks where they never move, behind a hashed index that grows.
 *
 * Finding and adding may interrupt each other at any instruction, and be abandoned there. At worst
 * an arc is then added twice, so whoever reads the table sums duplicates. */
#ifndef LIBMCOUNT_TABLE_ARC_TABLE_H
#define LIBMCOUNT_TABLE_ARC_TABLE_H

#include "libmcount/table/arc.h"

#include <stdbool.h>

/* Zero is an empty table. */
struct arc_table {
    struct arc_index *index;
    struct arc_block *newest;
};

/* Context: hook. */
struct arc *arc_table_find(const struct arc_table *table, uintptr_t caller, uintptr_t callee);

/* Returns a new arc with a count of 0, or NULL if the table must grow first. `callee` is not 0.
 * Context: hook. */
struct arc *arc_table_add(struct arc_table *table, uintptr_t caller, uintptr_t callee);

/* Makes room for an arc; false when memory is exhausted, and the table stands as it was.
 * Context: hook. It may interrupt the two above, but nothing may interrupt it. */
bool arc_table_grow(struct arc_table *table);

/* Context: any thread, at any time. */
void arc_table_visit(const struct arc_table *table, const struct arc_visitor *visitor);

#endif
