/* The hit path on x86-64. See arch/abi.h for what it computes.
 *
 *   mcount, _mcount   called after the prologue: the caller is at 8(%rbp)
 *   __fentry__        called before it: the caller is at 8(%rsp), or one slot higher in a nested
 *                     function, which pushes its static chain first
 *
 * The callee is the hook's own return address. Only %r11 and the flags may change. The stack may be
 * misaligned; the 128 bytes below it are ours, signals or not.
 *
 * __mcount_miss_v1 is jumped to with the stack as the hook found it and the caller in %r11.
 *
 * What the hook costs is mostly how late the address of the count is known, because the program's
 * next loads wait for it. So that address depends on no load from the cache itself. */
#include "libmcount/arch/abi.h"
#include "libmcount/arch/linkage.inc"
#include "libmcount/arch/notes.inc"

/* Counts the call and returns if the arc at offset %rax is the one; %rcx holds the callee. */
.macro try_slot caller, otherwise
	cmp	%rcx, HOOK_ARC_CALLEE(%r11,%rax,2)
	jne	\otherwise
	mov	\caller, %rcx
	cmp	%rcx, HOOK_ARC_CALLER(%r11,%rax,2)
	jne	\otherwise
	incq	HOOK_ARC_COUNT(%r11,%rax,2)	/* one instruction, so no signal can split it */
	mov	-16(%rsp), %rcx
	mov	-8(%rsp), %rax
	ret
.endm

/* Returns on a hit. Falls through on a miss, with the caller in %r11. */
.macro hit_path caller
	endbr64
	.if HOOK_IN_RUNTIME
	cmpb	$0, hook_ready(%rip)
	je	3f
	.endif
	mov	__mcount_view_v1@gottpoff(%rip), %r11
	mov	%rax, -8(%rsp)
	imul	$HOOK_MULTIPLIER, \caller, %eax
	mov	%rcx, -16(%rsp)
	mov	(%rsp), %rcx
	add	%ecx, %eax
	and	%fs:HOOK_VIEW_MASK(%r11), %eax
	jz	2f
	mov	%fs:HOOK_VIEW_SLOTS(%r11), %r11
	cmpb	$0, (%r11)
	je	2f
	try_slot \caller, 1f
1:	xor	$HOOK_GRANULE, %eax
	mov	(%rsp), %rcx
	try_slot \caller, 2f
2:	mov	-16(%rsp), %rcx
	mov	-8(%rsp), %rax
3:	mov	\caller, %r11
.endm

/* Never through the PLT: lazy binding destroys %r10 and %r11. */
.macro miss
	.if HOOK_IN_RUNTIME
	jmp	hook_miss_entry
	.else
	jmp	*__mcount_miss_v1@GOTPCREL(%rip)
	.endif
.endm

	.text
	.balign	64
	hook_name mcount
	hook_name _mcount
	.cfi_startproc
	hit_path 8(%rbp)
	miss
	.cfi_endproc
	.size	mcount, . - mcount
	.size	_mcount, . - _mcount

	.balign	64
	hook_name __fentry__
	.cfi_startproc
	hit_path 8(%rsp)
	mov	(%rsp), %r11
	cmpw	$0x5a41, (%r11)			/* pop %r10 follows: a nested function */
	mov	8(%rsp), %r11
	cmove	16(%rsp), %r11
	miss
	.cfi_endproc
	.size	__fentry__, . - __fentry__

	.if !HOOK_IN_RUNTIME
	.type	mcount_unloading, @function
mcount_unloading:
	.cfi_startproc
	endbr64
	mov	$HOOK_UNLOADING, %r11
	call	*__mcount_miss_v1@GOTPCREL(%rip)
	ret
	.cfi_endproc
	.size	mcount_unloading, . - mcount_unloading
	last_destructor mcount_unloading
	.endif

	feature_note 0xc0000002, 3		/* indirect branch tracking, shadow stack */
	plain_stack
