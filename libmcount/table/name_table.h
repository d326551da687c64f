/* The labels and buckets that occur in samples, each kept once, in bounded memory. Any thread may
 * add and read with no lock, but not during a sweep. Context: anywhere. */
#ifndef LIBMCOUNT_TABLE_NAME_TABLE_H
#define LIBMCOUNT_TABLE_NAME_TABLE_H

#include "libmcount/table/label_stack.h"
#include "libmcount/table/slots.h"
#include "libmcount/table/stack.h"

enum { NAME_TABLE_NAMES = 1 << 16, NAME_BYTES = LABEL_NAME_BYTES + sizeof "[]" };

struct name {
    frame_id site; /* where a label was pushed, or FRAME_NONE */
    char text[NAME_BYTES];
};

/* A name's frame is FRAME_FIRST_NAME plus its slot. */
struct name_table {
    struct slots slots;
    uint8_t states[NAME_TABLE_NAMES];
    frame_id index[2 * NAME_TABLE_NAMES];
    struct name names[NAME_TABLE_NAMES];
};

/* `table` is zeroed. */
void name_table_start(struct name_table *table);

/* Returns the frame of the first `length` bytes of `text`, or FRAME_NONE if the table is full. */
frame_id name_table_intern(struct name_table *table, frame_id site, const char *text,
                           size_t length);

/* slots_sweep, after which the freed names are no longer found. */
void name_table_sweep(struct name_table *table);

#endif
