/* The two functions of arch/arch.h that move to another stack. */
#include "frame.inc"
#include "libmcount/arch/function.inc"
#include "libmcount/arch/notes.inc"

	.text
	.balign	4
	function arch_call_on_stack
	enter_frame 16
	mov	sp, x2
	mov	x2, x0
	mov	x0, x1
	blr	x2
	leave_frame 16
	ret
	end_function arch_call_on_stack

/* x29 points to a frame record that is a part of the signal's frame. */
	function arch_signal_entry
	enter_frame 48
	stp	x0, x1, [sp, #16]
	str	x2, [sp, #32]
	add	x3, sp, #48
	bl	signal_move_frame
	mov	x3, x0
	ldp	x0, x1, [sp, #16]
	ldr	x2, [sp, #32]
	leave_frame 48
	add	x1, x1, x3
	add	x2, x2, x3
	add	x29, x29, x3
	add	sp, sp, x3
	b	signal_handle
	end_function arch_signal_entry

	feature_note 0xc0000000, 7
	plain_stack
