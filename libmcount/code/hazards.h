/* What a file may do that trampolines must allow for, by the symbols that it names. A static link
 * names none. Context: anywhere, one thread at a time. */
#ifndef LIBMCOUNT_CODE_HAZARDS_H
#define LIBMCOUNT_CODE_HAZARDS_H

#include <stdint.h>

enum hazard {
    /* Asynchronous cancellation and destructors. The C library's handler cannot unwind from a
     * trampoline, so it would skip the cancelled thread's destructors. */
    HAZARD_UNWINDS_ANYWHERE = 1,
    /* Another thread can resume a fiber in the middle of a function. */
    HAZARD_FIBERS = 2,
};

/* Those of the profiled file whose code is at this address. */
unsigned hazards_at(uintptr_t address);

#endif
