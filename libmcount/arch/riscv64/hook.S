/* The hit path on 64-bit RISC-V. See arch/abi.h for what it computes.
 *
 * _mcount is an ordinary call, and the callee is in ra. gcc passes the caller in a0. clang leaves
 * anything there: its calls then miss, and miss.c finds the caller. It enters arcs under true
 * callers only, so a hit is right whoever compiled the function.
 *
 * __mcount_miss_v1 is an ordinary function of a0 as it came, the callee, s0, and a flag that stands
 * for HOOK_UNLOADING, since a0 may be that by chance. */
#include "libmcount/arch/abi.h"
#include "libmcount/arch/linkage.inc"
#include "libmcount/arch/notes.inc"

	.option	pic

/* Falls through if the arc at t0 is the one. */
.macro compare_slot otherwise
	ld	t1, HOOK_ARC_CALLEE(t0)
	bne	t1, ra, \otherwise
	ld	t1, HOOK_ARC_CALLER(t0)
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

	.text
	.balign	4
	hook_name _mcount
	hook_name mcount
	.cfi_startproc
	.if HOOK_IN_RUNTIME
	lbu	t0, hook_ready
	beqz	t0, 3f
	.endif
	la.tls.ie t0, __mcount_view_v1
	add	t0, t0, tp
	li	t2, HOOK_MULTIPLIER
	mul	t2, t2, a0
	add	t2, t2, ra
	ld	t1, HOOK_VIEW_MASK(t0)
	and	t2, t2, t1
	beqz	t2, 3f
	ld	t0, HOOK_VIEW_SLOTS(t0)
	slli	t2, t2, 1
	add	t0, t0, t2
	compare_slot 2f
1:	addi	t0, t0, HOOK_ARC_COUNT
	li	t1, 1
	amoadd.d zero, t1, (t0)			/* one instruction, so no signal can split it */
	ret
2:	xori	t0, t0, 2 * HOOK_GRANULE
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
	.cfi_startproc
	auipc	a1, 0
	li	a3, 1
	miss
	.cfi_endproc
	end_unloading
	.endif

	plain_stack
