/* Finds a function's entry in .eh_frame, through the sorted index in .eh_frame_hdr. It reads
 * nothing outside the memory that it is given. Context: anywhere. */
#ifndef LIBMCOUNT_UNWIND_EH_FRAME_H
#define LIBMCOUNT_UNWIND_EH_FRAME_H

#include "libmcount/unwind/bytes.h"

struct eh_frame {
    uintptr_t header;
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

/* Sets the header and the index. Returns the address of .eh_frame, or 0 if there is no index. */
uintptr_t eh_frame_open(struct eh_frame *tables, struct bytes header);

bool eh_frame_find(const struct eh_frame *tables, uintptr_t pc, struct frame_entry *entry);

#endif
