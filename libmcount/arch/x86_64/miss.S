/* From the hook into C, and from there into the C library, with every argument register kept. */
#include "libmcount/arch/notes.inc"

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
	ret
.endm

	.text

/* The caller is in %r11 and the callee at (%rsp). The runtime is built to use no vector register,
 * so only the integer ones are saved. */
	.globl	__mcount_miss_v1, hook_miss_entry
	.hidden	hook_miss_entry
	.type	__mcount_miss_v1, @function
	.balign	16
__mcount_miss_v1:
hook_miss_entry:
	.cfi_startproc
	endbr64
	enter_frame
	.irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10
	push	%\register
	.endr
	and	$-16, %rsp
	mov	%r11, %rdi
	mov	8(%rbp), %rsi
	call	hook_miss
	lea	-64(%rbp), %rsp
	.irp register, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	pop	%\register
	.endr
	leave_frame
	.cfi_endproc
	.size	__mcount_miss_v1, . - __mcount_miss_v1

#define VECTOR_PARTS 0x46			/* xmm, and the upper parts of ymm and zmm 0 to 15 */
#define VECTOR_BYTES 1664			/* where the last of these ends, at the latest */
#define XSAVE_HEADER 512

/* void arch_call_out(void (*function)(void *), void *argument) */
	.globl	arch_call_out
	.hidden	arch_call_out
	.type	arch_call_out, @function
arch_call_out:
	.cfi_startproc
	enter_frame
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
	leave_frame
	.cfi_endproc
	.size	arch_call_out, . - arch_call_out

	.local	features
	.comm	features, 4, 4

	feature_note 0xc0000002, 3		/* indirect branch tracking, shadow stack */
	plain_stack
