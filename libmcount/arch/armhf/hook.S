/* The hit path on 32-bit ARM, for ARM and Thumb code alike. See abi/hook.h for what it computes.
 *
 *   __gnu_mcount_nc   gcc's. The caller has been pushed, and is to be popped into lr. Everything
 *                     else is kept: the arguments are in r0 to r3 and d0 to d7, a static chain in ip.
 *   mcount            clang's, an ordinary call. The caller is in the frame record, at r11 in ARM
 *                     code and at r7 in Thumb code.
 *
 * The callee is the link register. The stack may be misaligned.
 *
 * __mcount_miss_v1 is a function of the caller and the callee that keeps d0 to d7 too. */
#include "libmcount/abi/hook.h"
#include "libmcount/arch/linkage.inc"
#include "libmcount/arch/notes.inc"

	.syntax	unified
	.arm

/* Sets the flags: whether the arc at r2 is the one. */
.macro compare_slot
	ldr	r3, [r2, #HOOK_ARC_CALLER]
	ldr	ip, [r2, #HOOK_ARC_CALLEE]
	cmp	r3, r0
	cmpeq	ip, r1
.endm

.macro jump_to_runtime name
	b	\name
.endm

	.text
	.balign	64
	hook_name mcount
	hook_name _mcount
	.cfi_sections .debug_frame
	.cfi_startproc
	tst	lr, #1
	ldreq	r0, [r11, #4]
	ldrne	r0, [r7, #4]
	mov	r1, lr
.Lcount:					/* the caller in r0, the callee in r1 */
	.if HOOK_IN_RUNTIME
	ldr	r2, .Lready
.Lready_from:
	ldrb	r2, [pc, r2]
	cmp	r2, #0
	beq	.Lmiss
	.endif
	ldr	r2, .Lview
.Lview_from:
	ldr	r2, [pc, r2]
	mrc	p15, 0, r3, c13, c0, 3		/* the thread pointer */
	add	r2, r2, r3
	ldr	ip, .Lmultiplier
	mla	ip, r0, ip, r1
	ldr	r3, [r2, #HOOK_VIEW_MASK]
	ands	ip, ip, r3
	beq	.Lmiss
	ldr	r2, [r2, #HOOK_VIEW_SLOTS]
	add	r2, r2, ip, lsl #1
	compare_slot
	bne	3f
1:	add	r2, r2, #HOOK_ARC_COUNT
2:	ldrexd	r0, r1, [r2]			/* a signal between these two makes the store fail */
	adds	r0, r0, #1
	adc	r1, r1, #0
	strexd	r3, r0, r1, [r2]
	cmp	r3, #0
	bne	2b
	bx	lr
3:	eor	r2, r2, #2 * HOOK_GRANULE
	compare_slot
	beq	1b
.Lmiss:
	.if HOOK_IN_RUNTIME
	b	hook_miss_entry
.Lready:
	.long	hook_ready - (.Lready_from + 8)
	.else
	ldr	ip, .Lentry
.Lentry_from:
	ldr	ip, [pc, ip]
	bx	ip
.Lentry:
	.long	__mcount_miss_v1(GOT_PREL) + (. - (.Lentry_from + 8))
	.endif
.Lview:
	.long	__mcount_view_v1(gottpoff) + (. - (.Lview_from + 8))
.Lmultiplier:
	.long	HOOK_MULTIPLIER
	.cfi_endproc
	.size	mcount, . - mcount
	.size	_mcount, . - _mcount

	hook_name __gnu_mcount_nc
	.cfi_startproc
	.cfi_def_cfa_offset 4
	push	{r0-r3, ip, lr}
	.cfi_def_cfa_offset 28
	.cfi_offset lr, -8
	ldr	r0, [sp, #24]
	mov	r1, lr
	bl	.Lcount
	pop	{r0-r3, ip}
	.cfi_def_cfa_offset 8
	ldr	lr, [sp, #4]
	ldr	pc, [sp], #8
	.cfi_endproc
	.size	__gnu_mcount_nc, . - __gnu_mcount_nc

	.if !HOOK_IN_RUNTIME
	begin_unloading
	mov	r0, #HOOK_UNLOADING
	adr	r1, mcount_unloading
	b	.Lmiss
	end_unloading
	.endif

	plain_stack
