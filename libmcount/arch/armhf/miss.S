/* From the hook into C, from there into the C library, and into the kernel. */
#include "libmcount/arch/function.inc"
#include "libmcount/arch/notes.inc"

	.syntax	unified
	.arm
	.cfi_sections .debug_frame
	.text
	.balign	4

/* The caller is in r0 and the callee in r1. */
	.globl	__mcount_miss_v1
	.type	__mcount_miss_v1, %function
__mcount_miss_v1:
	function hook_miss_entry
	push	{r4, lr}
	.cfi_def_cfa_offset 8
	.cfi_offset r4, -8
	.cfi_offset lr, -4
	vpush	{d0-d7}
	mov	r4, sp
	.cfi_def_cfa r4, 72
	bic	sp, r4, #7
	bl	hook_miss
	mov	sp, r4
	vpop	{d0-d7}
	pop	{r4, pc}
	end_function __mcount_miss_v1

/* The floating-point arguments are saved already. */
	function arch_call_out
	mov	ip, r0
	mov	r0, r1
	bx	ip
	end_function arch_call_out

	function arch_syscall
	mov	ip, sp
	push	{r4, r5, r7, lr}
	.cfi_def_cfa_offset 16
	.cfi_offset r4, -16
	.cfi_offset r5, -12
	.cfi_offset r7, -8
	.cfi_offset lr, -4
	mov	r7, r0
	mov	r0, r1
	mov	r1, r2
	mov	r2, r3
	ldm	ip, {r3-r5}
	svc	0
	pop	{r4, r5, r7, pc}
	end_function arch_syscall

	plain_stack
