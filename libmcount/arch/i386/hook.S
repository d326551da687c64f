/* The hit path on 32-bit x86. See abi/hook.h for what it computes.
 *
 *   mcount, _mcount   called after the prologue: the caller is at 4(%ebp)
 *   __fentry__        called before it: the caller is at 4(%esp), or one slot higher in a nested
 *                     function, which pushes its static chain first
 *
 * The callee is the hook's own return address. Only the flags may change: %eax, %ecx and %edx hold
 * regparm arguments and the static chain. The stack may be misaligned.
 *
 * __mcount_miss_v1 is jumped to with those three pushed, in that order, and the caller in %eax. */
#include "libmcount/abi/hook.h"
#include "libmcount/arch/linkage.inc"
#include "libmcount/arch/notes.inc"

#define CALLEE 12(%esp)

.macro enter_hook
	endbr32
	.irp register, eax, ecx, edx
	push	%\register
	.cfi_adjust_cfa_offset 4
	.endr
	call	.Lreturn_address
	add	$_GLOBAL_OFFSET_TABLE_, %ecx
.endm

/* Falls through if the arc at %edx is the one. */
.macro compare_slot caller, otherwise
	mov	CALLEE, %eax
	cmp	%eax, HOOK_ARC_CALLEE(%edx)
	jne	\otherwise
	mov	\caller, %eax
	cmp	%eax, HOOK_ARC_CALLER(%edx)
	jne	\otherwise
.endm

/* `nested_caller` is where the caller is if `pop %ecx` follows the call. */
.macro hook caller, nested_caller
	enter_hook
	.if HOOK_IN_RUNTIME
	cmpb	$0, hook_ready@GOTOFF(%ecx)
	je	3f
	.endif
	mov	__mcount_view_v1@gotntpoff(%ecx), %edx
	imul	$HOOK_MULTIPLIER, \caller, %eax
	add	CALLEE, %eax
	and	%gs:HOOK_VIEW_MASK(%edx), %eax
	jz	3f
	mov	%gs:HOOK_VIEW_SLOTS(%edx), %edx
	lea	(%edx,%eax,2), %edx
	compare_slot \caller, 2f
	/* A carry is left to the slow path, which makes it in one step for readers to see. The adc is
	 * for a signal handler that brings the count there after the test. */
1:	cmpl	$-1, HOOK_ARC_COUNT(%edx)
	je	3f
	addl	$1, HOOK_ARC_COUNT(%edx)
	adcl	$0, HOOK_ARC_COUNT + 4(%edx)
	.cfi_remember_state
	.irp register, edx, ecx, eax
	pop	%\register
	.cfi_adjust_cfa_offset -4
	.endr
	ret
	.cfi_restore_state
2:	xor	$2 * HOOK_GRANULE, %edx
	compare_slot \caller, 3f
	jmp	1b
3:	mov	\caller, %eax
	.ifnb \nested_caller
	mov	CALLEE, %edx
	cmpb	$0x59, (%edx)
	cmove	\nested_caller, %eax
	.endif
	.if HOOK_IN_RUNTIME
	jmp	hook_miss_entry
	.else
	jmp	*__mcount_miss_v1@GOT(%ecx)
	.endif
.endm

.macro jump_to_runtime name
	endbr32
	call	.Lreturn_address
	add	$_GLOBAL_OFFSET_TABLE_, %ecx
	jmp	*\name@GOT(%ecx)
.endm

	.text
	.balign	64
	hook_name mcount
	hook_name _mcount
	.cfi_startproc
	hook	4(%ebp)
	.cfi_endproc

	.cfi_startproc
.Lreturn_address:
	mov	(%esp), %ecx
	ret
	.cfi_endproc
	.size	mcount, . - mcount
	.size	_mcount, . - _mcount

	.balign	16
	hook_name __fentry__
	.cfi_startproc
	hook	16(%esp), 20(%esp)
	.cfi_endproc
	.size	__fentry__, . - __fentry__

	.if !HOOK_IN_RUNTIME
	begin_unloading
	endbr32
	call	1f				/* for a callee in this module */
	ret
1:	enter_hook
	mov	$HOOK_UNLOADING, %eax
	jmp	*__mcount_miss_v1@GOT(%ecx)
	end_unloading
	.endif

	feature_note 0xc0000002, 3		/* indirect branch tracking, shadow stack */
	plain_stack
