/* From the hook into C, from there into the C library, and into the kernel. */
#include "libmcount/arch/function.inc"
#include "libmcount/arch/notes.inc"

.macro save register
	push	\register
	.cfi_adjust_cfa_offset 4
	.cfi_rel_offset \register, 0
.endm

.macro restore register
	pop	\register
	.cfi_adjust_cfa_offset -4
	.cfi_restore \register
.endm

	.text

/* %eax, %ecx and %edx are pushed above the callee, and the caller is in %eax. The runtime is built
 * to use no floating-point or vector register. */
	.globl	__mcount_miss_v1
	.type	__mcount_miss_v1, @function
__mcount_miss_v1:
	function hook_miss_entry
	.cfi_def_cfa_offset 16
	endbr32
	save	%ebp
	mov	%esp, %ebp
	.cfi_def_cfa_register %ebp
	and	$-16, %esp
	sub	$8, %esp
	pushl	16(%ebp)
	push	%eax
	call	hook_miss
	mov	%ebp, %esp
	.cfi_def_cfa_register %esp
	.irp register, %ebp, %edx, %ecx, %eax
	restore	\register
	.endr
	ret
	end_function __mcount_miss_v1

#define VECTOR_PARTS 0x67			/* mmx, xmm, the masks, and the rest of ymm and zmm */
#define VECTOR_BYTES 1664			/* where the last of these ends, at the latest */
#define XSAVE_HEADER 512

.macro call_function
	pushl	12(%ebp)
	call	*8(%ebp)
	pop	%eax
.endm

/* void arch_call_out(void (*function)(void *), void *argument) */
	function arch_call_out
	save	%ebp
	mov	%esp, %ebp
	.cfi_def_cfa_register %ebp
	push	%ebx
	.cfi_offset %ebx, -12
	sub	$VECTOR_BYTES, %esp
	and	$-64, %esp
	sub	$12, %esp			/* the saved state is above these, and the call aligned */
	mov	$1, %eax
	cpuid
	bt	$27, %ecx			/* OSXSAVE */
	jc	2f
	bt	$24, %edx			/* FXSR */
	jc	1f
	call_function
	jmp	3f
1:	fxsave	12(%esp)
	call_function
	fxrstor	12(%esp)
	jmp	3f
2:	xor	%edx, %edx
	mov	$16, %ecx
4:	mov	%edx, 12 + XSAVE_HEADER - 4(%esp,%ecx,4)
	loop	4b
	mov	$VECTOR_PARTS, %eax
	xsave	12(%esp)
	call_function
	xor	%edx, %edx
	mov	$VECTOR_PARTS, %eax
	xrstor	12(%esp)
3:	mov	-4(%ebp), %ebx
	leave
	.cfi_def_cfa %esp, 4
	ret
	end_function arch_call_out

/* Without the x87 registers, compilers call these for 64-bit atomics. Each takes an address and
 * perhaps a value, and returns the old value. `low` and `high` make the new one from it. */
.macro atomic name, low, high
	function \name
	save	%ebx
	save	%esi
	mov	12(%esp), %esi
	mov	(%esi), %eax
	mov	4(%esi), %edx
1:	mov	%eax, %ebx
	mov	%edx, %ecx
	.ifnb \low
	\low	16(%esp), %ebx
	\high	20(%esp), %ecx
	.endif
	lock cmpxchg8b (%esi)
	jnz	1b
	restore	%esi
	restore	%ebx
	ret
	end_function \name
.endm

	atomic	__atomic_load_8
	atomic	__atomic_store_8, mov, mov
	atomic	__atomic_exchange_8, mov, mov
	atomic	__atomic_fetch_add_8, add, adc
	atomic	__atomic_fetch_and_8, and, and
	atomic	__atomic_fetch_or_8, or, or

/* Not through the vDSO, whose address is kept in thread-local storage. */
	function arch_syscall
	.irp register, %ebx, %esi, %edi, %ebp
	save	\register
	.endr
	mov	20(%esp), %eax
	mov	24(%esp), %ebx
	mov	28(%esp), %ecx
	mov	32(%esp), %edx
	mov	36(%esp), %esi
	mov	40(%esp), %edi
	mov	44(%esp), %ebp
	int	$0x80
	.irp register, %ebp, %edi, %esi, %ebx
	restore	\register
	.endr
	ret
	end_function arch_syscall

	feature_note 0xc0000002, 3		/* indirect branch tracking, shadow stack */
	plain_stack
