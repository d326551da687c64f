/* Reads a stack through pointers that may be anything. The kernel is asked about each page before
 * it is touched, so a bad pointer fails instead of faulting. Context: anywhere. */
#ifndef LIBMCOUNT_UNWIND_PROBE_H
#define LIBMCOUNT_UNWIND_PROBE_H

#include <stdbool.h>
#include <stdint.h>

enum { PROBE_PAGE_BYTES = 4096 }; /* the smallest that there is */

/* The pages that were found readable. Zero is none. It is good for one walk. */
struct probe {
    uintptr_t low, high;
    /* Another thread's stack may be unmapped at any moment. It is read by way of this room for one
     * page, which is otherwise NULL. */
    uintptr_t *copy;
};

/* From now on the kernel is asked with madvise where it can answer that, in place of futex. That is
 * slower, but a sandbox that was made for a program without stacks may not allow futex.
 * Context: ordinary. */
void probes_avoid_futex(uintptr_t page_bytes);

/* Starts with the page of an address that is known to be readable. */
struct probe probe_around(uintptr_t address);

bool probe_read(struct probe *probe, uintptr_t address, uintptr_t *value);

#endif
