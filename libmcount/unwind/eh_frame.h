/* Finds a function's entry in .eh_frame, through the sorted index in .eh_frame_hdr if that has
 * one. It reads nothing outside the memory that it is given. Context: anywhere. */
#ifndef LIBMCOUNT_UNWIND_EH_FRAME_H
#define LIBMCOUNT_UNWIND_EH_FRAME_H

#include "libmcount/unwind/bytes.h"

struct eh_frame {
    uintptr_t header, first_record;
    struct bytes index;
    struct bytes entries; /* any readable memory that has them all */
};

/* What the function's FDE says, along with its CIE. */
struct frame_entry {
    uintptr_t start, end;
    struct bytes common_program, program;
    uint64_t code_factor, return_register;
    int64_t data_factor;
    unsigned pointer_encoding;
    bool is_signal_frame;
};

/* Sets all but `entries`. Returns the address of .eh_frame, or 0 if the header is unreadable. */
uintptr_t eh_frame_open(struct eh_frame *tables, struct bytes header);

/* Where data is missing, a walk may guess. Where it is unreadable, the frame is likely to be an
 * unusual one, and a guess would pass over its caller. */
enum unwind_data { UNWIND_MISSING, UNWIND_UNREADABLE, UNWIND_FOUND };

enum unwind_data eh_frame_find(const struct eh_frame *tables, uintptr_t pc,
                               struct frame_entry *entry);

#endif
