/* int changed_register(void): fills each register that the C library's hook keeps, calls HOOK as a
 * compiler would, and returns 0, or the number from 1 of a register that has changed. */
#ifndef HOOK
#define HOOK _mcount
#endif

	.text
	.globl	changed_register
	.type	changed_register, %function

#if defined __x86_64__ || defined __i386__
#ifdef __x86_64__
#define KEPT rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbx, r12, r13, r14, r15
#define SAVED rbx, r12, r13, r14, r15
#define RESTORED r15, r14, r13, r12, rbx
#define FP rbp
#define SP rsp
#else
#define KEPT eax, ecx, edx, ebx, esi, edi
#define SAVED ebx, esi, edi
#define RESTORED edi, esi, ebx
#define FP ebp
#define SP esp
#endif
changed_register:
	push	%FP
	mov	%SP, %FP
	.irp register, SAVED
	push	%\register
	.endr
	.set	number, 0
	.irp register, KEPT
	.set	number, number + 1
	mov	$1000 + number, %\register
	.endr
	call	HOOK
	.set	number, 0
	.irp register, KEPT
	.set	number, number + 1
	cmp	$1000 + number, %\register
	mov	$number, %eax
	jne	1f
	.endr
	xor	%eax, %eax
1:	.irp register, RESTORED
	pop	%\register
	.endr
	pop	%FP
	ret

#elif defined __aarch64__
#define KEPT x7, x8, x9, x10, x11, x12, x13, x14, x15, x18
changed_register:
	stp	x29, x30, [sp, #-16]!
	mov	x29, sp
	.set	number, 0
	.irp register, KEPT
	.set	number, number + 1
	mov	\register, #1000 + number
	.endr
	mov	x0, x30
	bl	HOOK
	.set	number, 0
	.irp register, KEPT
	.set	number, number + 1
	mov	x0, #number
	cmp	\register, #1000 + number
	b.ne	1f
	.endr
	mov	x0, #0
1:	ldp	x29, x30, [sp], #16
	ret

#elif defined __riscv
#define KEPT t0, t2, t4, t5, t6
changed_register:
	addi	sp, sp, -16
	sd	ra, 8(sp)
	sd	s0, 0(sp)
	addi	s0, sp, 16
	.set	number, 0
	.irp register, KEPT
	.set	number, number + 1
	li	\register, 1000 + number
	.endr
	mv	a0, ra
	call	HOOK
	.set	number, 0
	.irp register, KEPT
	.set	number, number + 1
	li	a0, number
	li	a1, 1000 + number
	bne	\register, a1, 1f
	.endr
	li	a0, 0
1:	ld	ra, 8(sp)
	ld	s0, 0(sp)
	addi	sp, sp, 16
	ret

#else
#define KEPT r0, r1, r2, r3, ip
	.syntax	unified
	.arm
changed_register:
	push	{r4, lr}
	.set	number, 0
	.irp register, KEPT
	.set	number, number + 1
	mov	\register, #100 + number
	.endr
	push	{lr}
	bl	__gnu_mcount_nc
	.set	number, 0
	.irp register, KEPT
	.set	number, number + 1
	mov	r4, #number
	cmp	\register, #100 + number
	bne	1f
	.endr
	mov	r4, #0
1:	mov	r0, r4
	pop	{r4, pc}
#endif

	.section .note.GNU-stack, "", %progbits
