/* What walking a stack needs from a CPU. Each folder's registers.h gives:
 *
 *   ARCH_REGISTERS             how many DWARF register numbers matter; the rest are passed over
 *   ARCH_SP, ARCH_FP, ARCH_RA  those of the stack pointer, frame pointer and return address
 *   ARCH_CALL_PUSHES           1 if a call leaves its return address on the stack, 0 if in ARCH_RA
 *   ARCH_RECORD                bytes from the frame pointer to the frame record: the caller's frame
 *                              pointer, then the return address
 *   ARCH_RECORD_KIND           one of those below
 *   ARCH_VECTOR_LENGTH         only if the sizes of frames depend on such a register: its number.
 *                              arch_vector_length() then gives its value in the calling thread.
 *   ARCH_SIGNAL_RETURN         only if the code that a signal handler returns to has no unwind
 *                              data: its instructions. Registers 0 to ARCH_PC then lie in a row,
 *                              ARCH_SIGNAL_REGISTERS bytes above the stack pointer.
 *   ARCH_BARE_EPILOGUE         optional: the bytes of the code that drops one word and returns
 *   ARCH_VFORK_REGISTER        only if vfork moves its return address to a register: its number.
 *                              That is also argument ARCH_VFORK_ARGUMENT of a system call.
 *   ARCH_SYSTEM_CALL           only if /proc gives a call's number outside calls: the instruction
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
