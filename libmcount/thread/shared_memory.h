/* Places in memory that processes share. A place is a hash of the file and an offset in it, so it
 * is the same in every process, wherever that has mapped the file. Context: the runtime's own
 * thread. */
#ifndef LIBMCOUNT_THREAD_SHARED_MEMORY_H
#define LIBMCOUNT_THREAD_SHARED_MEMORY_H

#include <stdint.h>

enum { PLACE_OFFSET_BITS = 40, PLACE_BITS = 61 };

/* Both give 0 if this process has no such shared mapping. */
uint64_t shared_place_of(uintptr_t address);
uintptr_t shared_address_of(uint64_t place);

#endif
