/* Call sites and callees of exact shapes, for x86-64. Each site's function returns 0 if all is well.
 */
.macro function name
	.globl	\name
	.type	\name, %function
\name:
	.cfi_startproc
.endm

.macro end_function name
	ret
	.cfi_endproc
	.size	\name, . - \name
.endm

.macro enter_frame
	push	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
.endm

.macro leave_frame
	leave
	.cfi_def_cfa %rsp, 8
.endm

	.text

/* Expects %r11 to be the caller's %rbp. Its code has what a trampoline's copy must get right:
 * operands that are relative to %rip, branches, and flags that live on. */
	.balign	64
	function checked_callee
#ifdef WITH_FENTRY
	call	__fentry__
	mov	%r11, %rax
	sub	%rbp, %rax
#else
	enter_frame
	push	%rbx
	sub	$200, %rsp
	call	mcount
	lea	208(%rsp), %rax
	sub	%rbp, %rax
	sub	(%rbp), %r11
	or	%r11, %rax
#endif
	cmpl	$1000, thousand(%rip)
	jne	1f
	mov	thousand(%rip), %ecx
	{disp32} ja 1f
	lea	-1000(%rax,%rcx), %rax
	jz	2f
1:	ud2
2:
#ifndef WITH_FENTRY
	leave_frame
#endif
	end_function checked_callee

/* site NAME, PADDING, CALLEE */
.macro site name, padding, callee
	.balign	128
	function \name
	enter_frame
	mov	%rbp, %r11
	.fill	\padding, 1, 0x90
	call	\callee
	leave_frame
	end_function \name
	.balign	128
.endm

/* With WITH_POINTER these call through a pointer. With WITH_HOOK they are profiled themselves. */
.macro checked_site name
	.balign	128
	function \name
	enter_frame
#ifdef WITH_HOOK
	call	mcount
#endif
	mov	%rbp, %r11
#ifdef WITH_POINTER
	call	*pointer_to_checked(%rip)
#else
	call	checked_callee@PLT
#endif
	leave_frame
	end_function \name
	.balign	128
.endm

	checked_site checked_call
	checked_site other_call

/* Calls that lie across two cache lines in every way, backwards and forwards. */
	.irp padding, 52, 53, 54, 55, 56, 57
	site	backwards_\padding, \padding, checked_callee@PLT
	site	forwards_\padding, \padding, later_callee@PLT
	.endr

	.pushsection .data
	.globl	sites_across_lines
	.type	sites_across_lines, %object
sites_across_lines:
	.irp padding, 52, 53, 54, 55, 56, 57
	.quad	backwards_\padding, forwards_\padding
	.endr
	.quad	0
	.size	sites_across_lines, . - sites_across_lines
thousand:
	.quad	1000
pointer_to_checked:
	.quad	checked_callee
pointer_to_callee:
	.quad	.Llater_callee
	.popsection

/* An indirect call whose last five bytes are a direct call of the very function that it reaches. */
	.balign	64
	function disguised_call
	push	%rbp
	.cfi_def_cfa_offset 16
	xor	%ebp, %ebp
	lea	pointer_to_callee(%rip), %rax
	sub	$.Llater_callee - 1f, %rax
	.byte	0xff, 0x94, 0xe8		/* call *displacement(%rax,%rbp,8) */
	.long	.Llater_callee - 1f
1:	pop	%rbp
	.cfi_def_cfa_offset 8
	end_function disguised_call

/* A prologue that would mean something else at another address. */
	site	call_of_fixed_prologue, 0, .Lfixed_prologue

	function fixed_prologue
.Lfixed_prologue:
	enter_frame
	lea	0(%rip), %rdi
1:	call	mcount
	lea	1b(%rip), %rax
	sub	%rdi, %rax
	leave_frame
	end_function fixed_prologue

	function later_callee
.Llater_callee:
	enter_frame
	call	mcount
	xor	%eax, %eax
	leave_frame
	end_function later_callee

/* Its call of the hook lies across two cache lines. */
	.balign	128
	function hook_across_lines
	enter_frame
	.fill	58, 1, 0x90
	call	mcount
	xor	%eax, %eax
	leave_frame
	end_function hook_across_lines
	.balign	128

	.section .note.GNU-stack, "", %progbits
