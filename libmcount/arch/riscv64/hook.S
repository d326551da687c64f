/* The hit path on 64-bit RISC-V. See abi/hook.h for what it computes.
 *
 * _mcount is an ordinary call, and the callee is in ra. gcc passes the caller in a0. clang leaves
 * anything there: its calls then miss, and caller.c finds the caller. It enters arcs under true
 * callers only, so a hit is right whoever compiled the function.
 *
 * Like the C library's hook, it changes only a0 to a7, t1 and t3.
 *
 * __mcount_miss_v1 keeps the same registers. It is a function of a0 as it came, the callee, s0, and
 * a flag that stands for HOOK_UNLOADING, since a0 may be that by chance. */
#include "libmcount/abi/hook.h"
#include "libmcount/arch/linkage.inc"
#include "libmcount/arch/notes.inc"

	.option	pic

/* Falls through if the arc at a4 is the one. */
.macro compare_slot otherwise
	ld	t1, HOOK_ARC_CALLEE(a4)
	bne	t1, ra, \otherwise
	ld	t1, HOOK_ARC_CALLER(a4)
	bne	t1, a0, \otherwise
.endm

.macro miss
	.if HOOK_IN_RUNTIME
	tail	hook_miss_entry
	.else
	la	t1, __mcount_miss_v1
	jr	t1
	.endif
.endm

.macro jump_to_runtime name
	tail	\name@plt
.endm

	.text
	.balign	4
	hook_name _mcount
	hook_name mcount
	.cfi_startproc
	.if HOOK_IN_RUNTIME
	lbu	a4, hook_ready
	beqz	a4, 3f
	.endif
	la.tls.ie a4, __mcount_view_v1
	add	a4, a4, tp
	li	a5, HOOK_MULTIPLIER
	mul	a5, a5, a0
	add	a5, a5, ra
	ld	t1, HOOK_VIEW_MASK(a4)
	and	a5, a5, t1
	beqz	a5, 3f
	ld	a4, HOOK_VIEW_SLOTS(a4)
	slli	a5, a5, 1
	add	a4, a4, a5
	compare_slot 2f
1:	addi	a4, a4, HOOK_ARC_COUNT
	li	t1, 1
	amoadd.d zero, t1, (a4)			/* one instruction, so no signal can split it */
	ret
2:	xori	a4, a4, 2 * HOOK_GRANULE
	compare_slot 3f
	j	1b
3:	mv	a1, ra
	mv	a2, s0
	li	a3, 0
	miss
	.cfi_endproc
	.size	_mcount, . - _mcount
	.size	mcount, . - mcount

	.if !HOOK_IN_RUNTIME
	begin_unloading
	auipc	a1, 0
	li	a3, 1
	miss
	end_unloading
	.endif

	plain_stack
