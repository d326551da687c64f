/* The two functions of arch/arch.h that move to another stack. */
#include "libmcount/arch/function.inc"
#include "libmcount/arch/notes.inc"

	.syntax	unified
	.arm
	.cfi_sections .debug_frame
	.text
	.balign	4

	function arch_call_on_stack
	push	{r4, lr}
	.cfi_def_cfa_offset 8
	.cfi_offset r4, -8
	.cfi_offset lr, -4
	mov	r4, sp
	.cfi_def_cfa_register r4
	mov	sp, r2
	mov	r2, r0
	mov	r0, r1
	blx	r2
	mov	sp, r4
	pop	{r4, pc}
	end_function arch_call_on_stack

	function arch_signal_entry
	mov	r3, sp
	push	{r0-r2, lr}
	.cfi_def_cfa_offset 16
	.cfi_offset lr, -4
	bl	signal_move_frame
	mov	r3, r0
	pop	{r0-r2, lr}
	.cfi_def_cfa_offset 0
	.cfi_restore lr
	add	r1, r1, r3
	add	r2, r2, r3
	add	sp, sp, r3
	b	signal_handle
	end_function arch_signal_entry

	plain_stack
