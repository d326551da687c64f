/* Pointers to arcs that lie in other tables. Any thread may add at any time, and be interrupted.
 * Context: anywhere. */
#ifndef LIBMCOUNT_TABLE_ARC_LIST_H
#define LIBMCOUNT_TABLE_ARC_LIST_H

#include "libmcount/table/arc.h"

/* Zero is an empty list. */
struct arc_list {
    size_t length;
    bool lacks_some;        /* for want of memory */
    struct arc **parts[20]; /* each twice as long as the one before */
};

void arc_list_add(struct arc_list *list, struct arc *arc);

/* Visits the arcs and empties the list. Returns false if it lacked some that were added. */
bool arc_list_empty(struct arc_list *list, const struct arc_visitor *visitor);

#endif
