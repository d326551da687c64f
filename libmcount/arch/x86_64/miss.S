/* From the hook into C, and from there into the C library, with every register kept. */
#include "libmcount/abi/hook.h"
#include "libmcount/arch/function.inc"
#include "libmcount/arch/notes.inc"

	.text

/* A module's last destructor calls this with HOOK_UNLOADING in %r11. Any other call is from a hit
 * path that this runtime does not support. */
	.globl	__mcount_miss_v1
	.type	__mcount_miss_v1, @function
	.balign	16
__mcount_miss_v1:
	.cfi_startproc
	endbr64
	push	%rax
	.cfi_adjust_cfa_offset 8
	push	%rcx
	.cfi_adjust_cfa_offset 8
	mov	$HOOK_OUTDATED, %rax
	cmp	$HOOK_UNLOADING, %r11
	cmove	%r11, %rax
	jmp	hook_miss_entry
	end_function __mcount_miss_v1

/* %rax and %rcx are pushed above the callee, and the caller is in %rax. The runtime is built to use
 * no vector register, so only the integer ones are saved. */
	.globl	__mcount_miss_v2
	.type	__mcount_miss_v2, @function
	.balign	16
__mcount_miss_v2:
	function hook_miss_entry
	.cfi_def_cfa_offset 24
	endbr64
	push	%rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	.irp register, rdx, rsi, rdi, r8, r9, r10, r11
	push	%\register
	.endr
	and	$-16, %rsp
	mov	%rax, %rdi
	mov	24(%rbp), %rsi
	call	hook_miss
	lea	-56(%rbp), %rsp
	.irp register, r11, r10, r9, r8, rdi, rsi, rdx, rbp
	pop	%\register
	.endr
	.cfi_def_cfa %rsp, 24
	.cfi_restore %rbp
	pop	%rcx
	.cfi_adjust_cfa_offset -8
	pop	%rax
	.cfi_adjust_cfa_offset -8
	ret
	end_function __mcount_miss_v2

#define VECTOR_PARTS 0xe6			/* xmm, ymm, the masks, and all of zmm */
#define VECTOR_BYTES 2688			/* where the last of these ends, at the latest */
#define XSAVE_HEADER 512

/* void arch_call_out(void (*function)(void *), void *argument) */
	function arch_call_out
	push	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	push	%rbx
	.cfi_offset %rbx, -24
	sub	$VECTOR_BYTES, %rsp
	and	$-64, %rsp
	mov	%rdi, %r11
	mov	%rsi, %rdi
	mov	features(%rip), %ecx
	test	%ecx, %ecx
	jnz	1f
	mov	$1, %eax
	cpuid					/* slow under a hypervisor: ask once */
	or	$1, %ecx
	mov	%ecx, features(%rip)
1:	bt	$27, %ecx			/* OSXSAVE */
	jc	2f
	fxsave	(%rsp)
	call	*%r11
	fxrstor	(%rsp)
	jmp	3f
2:	xor	%edx, %edx
	.irp word, 0, 1, 2, 3, 4, 5, 6, 7
	mov	%rdx, XSAVE_HEADER + 8 * \word(%rsp)
	.endr
	mov	$VECTOR_PARTS, %eax
	xsave	(%rsp)
	call	*%r11
	xor	%edx, %edx
	mov	$VECTOR_PARTS, %eax
	xrstor	(%rsp)
3:	mov	-8(%rbp), %rbx
	leave
	.cfi_def_cfa %rsp, 8
	ret
	end_function arch_call_out

	.local	features
	.comm	features, 4, 4

	feature_note 0xc0000002, 3		/* indirect branch tracking, shadow stack */
	plain_stack
