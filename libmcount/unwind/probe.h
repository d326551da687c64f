/* Reads a stack through pointers that may be anything. The kernel is asked about each page before
 * it is touched, so a bad pointer fails instead of faulting. Context: anywhere. */
#ifndef LIBMCOUNT_UNWIND_PROBE_H
#define LIBMCOUNT_UNWIND_PROBE_H

#include <stdbool.h>
#include <stdint.h>

/* The pages that were found readable. Zero is none. It is good for one walk. */
struct probe {
    uintptr_t low, high;
};

/* Starts with the page of an address that is known to be readable. */
struct probe probe_around(uintptr_t address);

bool probe_read(struct probe *probe, uintptr_t address, uintptr_t *value);

#endif
