/* The hit path on x86-64. See abi/hook.h for what it computes.
 *
 *   mcount, _mcount   called after the prologue: the caller is at 8(%rbp)
 *   __fentry__        called before it: the caller is at 8(%rsp), or one slot higher in a nested
 *                     function, which pushes its static chain first
 *
 * The callee is the hook's own return address. Only the flags may change: compilers do not treat the
 * hook as a call, and may keep a value in any register across it. The stack may be misaligned.
 *
 * __mcount_miss_v2 is jumped to with %rax and then %rcx pushed, and the caller in %rax.
 *
 * What the hook costs is mostly how late the address of the count is known, because the program's
 * next loads wait for it. So that address depends on no load from the cache itself. */
#include "libmcount/abi/hook.h"
#include "libmcount/arch/linkage.inc"
#include "libmcount/arch/notes.inc"

/* The stub's hook is hidden, so linkers make its calls direct, and those need no landing pad; it
 * costs 3% in an interpreter's loop. The large code model and --no-relax keep them indirect, so a
 * build with -fcf-protection has the pad all the same. */
.macro landing_pad
#if HOOK_IN_RUNTIME || defined(__CET__)
	endbr64
#endif
.endm

.macro save register
	push	\register
	.cfi_adjust_cfa_offset 8
.endm

.macro restore register
	pop	\register
	.cfi_adjust_cfa_offset -8
.endm

/* Where the callee is, with that many registers pushed. */
#define CALLEE(pushed) 8 * pushed(%rsp)

/* Counts the call and returns if the arc at %rcx + 2 * %rax is the one. The callee is in %rdx. */
.macro try_slot caller, otherwise
	cmp	%rdx, HOOK_ARC_CALLEE(%rcx,%rax,2)
	jne	\otherwise
	mov	\caller, %rdx
	cmp	%rdx, HOOK_ARC_CALLER(%rcx,%rax,2)
	jne	\otherwise
	restore	%rdx
	incq	HOOK_ARC_COUNT(%rcx,%rax,2)	/* one instruction, so no signal can split it */
	restore	%rcx
	restore	%rax
	ret
	.cfi_adjust_cfa_offset 24		/* clang gets offsets wrong after a restored state */
.endm

/* Returns on a hit. On a miss it falls through, with %rax and %rcx pushed and the caller in %rax.
 * The caller is at `offset`(`base`), and each push moves it by `step`. The order of the
 * instructions is measured: others cost up to 20%. */
.macro hit_path offset, base, step
	landing_pad
	save	%rax
	imul	$HOOK_MULTIPLIER, \offset + \step(\base), %eax
	save	%rcx
	.if HOOK_IN_RUNTIME
	cmpb	$0, hook_ready(%rip)
	je	3f
	.endif
	mov	__mcount_view_v1@gottpoff(%rip), %rcx
	save	%rdx
	mov	CALLEE(3), %rdx
	add	%edx, %eax
	and	%fs:HOOK_VIEW_MASK(%rcx), %eax
	jz	2f
	mov	%fs:HOOK_VIEW_SLOTS(%rcx), %rcx
	try_slot \offset+3*\step(\base), 1f
1:	xor	$HOOK_GRANULE, %eax
	mov	CALLEE(3), %rdx
	try_slot \offset+3*\step(\base), 2f
2:	restore	%rdx
3:	mov	\offset+2*\step(\base), %rax
.endm

/* Never through the PLT: lazy binding destroys %r10 and %r11. */
.macro miss
	.if HOOK_IN_RUNTIME
	jmp	hook_miss_entry
	.else
	jmp	*__mcount_miss_v2@GOTPCREL(%rip)
	.endif
.endm

.macro jump_to_runtime name
	endbr64
	jmp	*\name@GOTPCREL(%rip)
.endm

	.text
	.balign	64
	hook_name mcount
	hook_name _mcount
	.cfi_startproc
	hit_path 8, %rbp, 0
	miss
	.cfi_endproc
	.size	mcount, . - mcount
	.size	_mcount, . - _mcount

	.balign	64
	hook_name __fentry__
	.cfi_startproc
	hit_path 8, %rsp, 8
	mov	CALLEE(2), %rcx
	cmpw	$0x5a41, (%rcx)			/* pop %r10 follows: a nested function */
	cmove	32(%rsp), %rax
	miss
	.cfi_endproc
	.size	__fentry__, . - __fentry__

	.if !HOOK_IN_RUNTIME
	begin_unloading
	endbr64
	mov	$HOOK_UNLOADING, %r11
	call	*__mcount_miss_v1@GOTPCREL(%rip)
	ret
	end_unloading
	.endif

	feature_note 0xc0000002, 3		/* indirect branch tracking, shadow stack */
	plain_stack
