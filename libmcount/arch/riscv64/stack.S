/* The two functions of arch/arch.h that move to another stack. */
#include "frame.inc"
#include "libmcount/arch/function.inc"
#include "libmcount/arch/notes.inc"

	.text
	.balign	4
	function arch_call_on_stack
	enter_frame 16
	mv	sp, a2
	mv	a2, a0
	mv	a0, a1
	jalr	a2
	leave_frame 16
	ret
	end_function arch_call_on_stack

	function arch_signal_entry
	mv	a3, sp
	enter_frame 48
	move_all sd, a0, a1, a2
	call	signal_move_frame
	mv	a3, a0
	move_all ld, a0, a1, a2
	leave_frame 48
	add	a1, a1, a3
	add	a2, a2, a3
	add	sp, sp, a3
	tail	signal_handle
	end_function arch_signal_entry

	plain_stack
