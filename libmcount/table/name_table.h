/* The labels and buckets that samples have met, each kept once, in bounded memory. Names are never
 * removed, so any thread may add and read with no lock. Context: anywhere. */
#ifndef LIBMCOUNT_TABLE_NAME_TABLE_H
#define LIBMCOUNT_TABLE_NAME_TABLE_H

#include "libmcount/table/stack.h"

#include <stddef.h>

enum { NAME_TABLE_NAMES = 1 << 16, NAME_TABLE_WORDS = 1 << 20 };

struct name {
    frame_id site; /* where a label was pushed, or FRAME_NONE */
    char text[];
};

/* Zero is an empty table. */
struct name_table {
    uint32_t names, words_used;
    frame_id index[2 * NAME_TABLE_NAMES];
    uint32_t words[NAME_TABLE_WORDS];
};

/* Returns the frame of the first `length` bytes of `text`, or FRAME_NONE if the table is full. */
frame_id name_table_intern(struct name_table *table, frame_id site, const char *text,
                           size_t length);

const struct name *name_table_at(const struct name_table *table, frame_id frame);

#endif
