/* The two functions of arch/arch.h that move to another stack. */
#include "libmcount/arch/function.inc"
#include "libmcount/arch/notes.inc"

	.text
	function arch_call_on_stack
	push	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	mov	%rdx, %rsp
	xchg	%rdi, %rsi
	call	*%rsi
	leave
	.cfi_def_cfa %rsp, 8
	ret
	end_function arch_call_on_stack

	function arch_signal_entry
	endbr64
	mov	%rsp, %rcx
	.irp register, rdi, rsi, rdx
	push	%\register
	.cfi_adjust_cfa_offset 8
	.endr
	call	signal_move_frame
	.irp register, rdx, rsi, rdi
	pop	%\register
	.cfi_adjust_cfa_offset -8
	.endr
	add	%rax, %rsi
	add	%rax, %rdx
	add	%rax, %rsp
	jmp	signal_handle
	end_function arch_signal_entry

	feature_note 0xc0000002, 3		/* indirect branch tracking, shadow stack */
	plain_stack
