/* From the hook into C, and from there into the C library, with the program's registers kept. */
#include "frame.inc"
#include "libmcount/arch/function.inc"
#include "libmcount/arch/notes.inc"

#define INTEGERS t0, t2, t4, t5, t6
#define FLOATS fa0, fa1, fa2, fa3, fa4, fa5, fa6, fa7, ft0, ft1, ft2, ft3, ft4, ft5, ft6, ft7, ft8, ft9, ft10, ft11

	.text
	.balign	4

/* The runtime does no floating-point work, so only the integer registers are saved. */
	.globl	__mcount_miss_v1
	.type	__mcount_miss_v1, %function
__mcount_miss_v1:
	function hook_miss_entry
	enter_frame 64
	move_all sd, INTEGERS
	call	cpu_miss
	move_all ld, INTEGERS
	leave_frame 64
	ret
	end_function __mcount_miss_v1

	function arch_call_out
	enter_frame 176
#if __riscv_flen >= 64
	move_all fsd, FLOATS
#endif
	mv	a2, a0
	mv	a0, a1
	jalr	a2
#if __riscv_flen >= 64
	move_all fld, FLOATS
#endif
	leave_frame 176
	ret
	end_function arch_call_out

	plain_stack
