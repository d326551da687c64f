/* From the hook into C, and from there into the C library, with the program's registers kept. */
#include "frame.inc"
#include "libmcount/arch/function.inc"
#include "libmcount/arch/notes.inc"

/* `move` is stp or ldp. */
.macro integer_registers move
	\move	x7, x8, [sp, #16]
	\move	x9, x10, [sp, #32]
	\move	x11, x12, [sp, #48]
	\move	x13, x14, [sp, #64]
	\move	x15, x18, [sp, #80]
.endm

/* `move` is str or ldr. */
.macro vector_registers move
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\move	q\n, [sp, #16 + 16 * \n]
	.endr
.endm

	.text
	.balign	4

/* The runtime is built to use no vector register, so only the integer ones are saved. */
	.globl	__mcount_miss_v1
	.type	__mcount_miss_v1, %function
__mcount_miss_v1:
	function hook_miss_entry
	enter_frame 96
	integer_registers stp
	bl	hook_miss
	integer_registers ldp
	leave_frame 96
	ret
	end_function __mcount_miss_v1

	function arch_call_out
	enter_frame 528
	vector_registers str
	mov	x2, x0
	mov	x0, x1
	blr	x2
	vector_registers ldr
	leave_frame 528
	ret
	end_function arch_call_out

	feature_note 0xc0000000, 7
	plain_stack
