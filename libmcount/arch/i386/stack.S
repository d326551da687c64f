/* The two functions of arch/arch.h that move to another stack. */
#include "libmcount/arch/function.inc"
#include "libmcount/arch/notes.inc"

	.text
	function arch_call_on_stack
	push	%ebp
	.cfi_def_cfa_offset 8
	.cfi_offset %ebp, -8
	mov	%esp, %ebp
	.cfi_def_cfa_register %ebp
	mov	16(%ebp), %eax
	lea	-12(%eax), %esp
	pushl	12(%ebp)
	call	*8(%ebp)
	leave
	.cfi_def_cfa %esp, 4
	ret
	end_function arch_call_on_stack

/* The arguments are a part of the frame, so they are corrected in the copy. */
	function arch_signal_entry
	endbr32
	mov	%esp, %eax
	sub	$12, %esp
	.cfi_adjust_cfa_offset 12
	.irp argument, %eax, 12(%eax), 8(%eax), 4(%eax)
	pushl	\argument
	.cfi_adjust_cfa_offset 4
	.endr
	call	signal_move_frame
	add	$28, %esp
	.cfi_adjust_cfa_offset -28
	add	%eax, %esp
	add	%eax, 8(%esp)
	add	%eax, 12(%esp)
	jmp	signal_handle
	end_function arch_signal_entry

	feature_note 0xc0000002, 3		/* indirect branch tracking, shadow stack */
	plain_stack
