/* What walking a stack needs from a CPU. Each folder's registers.h gives:
 *
 *   ARCH_REGISTERS             how many DWARF register numbers matter; the rest are passed over
 *   ARCH_SP, ARCH_FP, ARCH_RA  those of the stack pointer, frame pointer and return address
 *   ARCH_CALL_PUSHES           1 if a call leaves its return address on the stack, 0 if in ARCH_RA
 *   ARCH_RECORD                bytes from the frame pointer to the frame record: the caller's frame
 *                              pointer, then the return address
 *   ARCH_RECORD_KIND           one of those below
 *
 * Context: anywhere. */
#ifndef LIBMCOUNT_ARCH_UNWINDING_H
#define LIBMCOUNT_ARCH_UNWINDING_H

#include "libmcount/arch/arch.h"

#include <stddef.h>

enum { RECORD_UNKNOWN, RECORD_WITHIN_FRAME, RECORD_ENDS_FRAME };

/* The interrupted registers, by DWARF number. */
static inline void arch_read_registers(const ucontext_t *context, uintptr_t *registers);

/* Where a saved return address leads, without any signature or mode bits. */
static inline uintptr_t arch_return_address(uintptr_t saved);

#include "registers.h"

#endif
