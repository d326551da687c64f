/* Reads unwind data that may be corrupt. Past the end it gives zeros, and remembers the failure.
 * Context: anywhere. */
#ifndef LIBMCOUNT_UNWIND_BYTES_H
#define LIBMCOUNT_UNWIND_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bytes {
    uintptr_t next, end;
    bool failed;
};

/* The part of `whole` from `address` on. */
struct bytes bytes_from(struct bytes whole, uintptr_t address);

/* Takes the next `size` bytes off, as a reader of their own. */
struct bytes bytes_part(struct bytes *bytes, uint64_t size);

static inline bool bytes_left(const struct bytes *bytes)
{
    return bytes->next < bytes->end && !bytes->failed;
}

/* Little-endian, of 1 to 8 bytes. */
uint64_t bytes_unsigned(struct bytes *bytes, size_t size);
int64_t bytes_signed(struct bytes *bytes, size_t size);

uint64_t bytes_uleb(struct bytes *bytes);
int64_t bytes_sleb(struct bytes *bytes);

/* A value in one of the DW_EH_PE encodings. An indirect one is not followed. */
uintptr_t bytes_pointer(struct bytes *bytes, unsigned encoding);

#endif
