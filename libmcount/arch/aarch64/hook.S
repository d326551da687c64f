/* The hit path on AArch64. See abi/hook.h for what it computes.
 *
 * _mcount is an ordinary call, made after the prologue. The callee is the link register. The caller
 * is in the frame record at x29, perhaps signed; gcc passes it in x0 too, but clang does not.
 *
 * Like the C library's hook, it changes only x0 to x6, x16, x17 and the flags.
 *
 * __mcount_miss_v1 is a function of the caller and the callee that keeps the same registers. */
#include "libmcount/abi/hook.h"
#include "libmcount/arch/linkage.inc"
#include "libmcount/arch/notes.inc"

/* As hints, which older CPUs pass over and older assemblers know. */
#define BTI_C hint 34
#define XPACLRI hint 7

/* Sets the flags: whether the arc at x3 is the one. */
.macro compare_slot
	ldp	x5, x6, [x3, #HOOK_ARC_CALLER]
	cmp	x5, x0
	ccmp	x6, x1, #0, eq
.endm

.macro jump_through_table name
	adrp	x16, :got:\name
	ldr	x16, [x16, :got_lo12:\name]
	br	x16
.endm

.macro miss
	.if HOOK_IN_RUNTIME
	b	hook_miss_entry
	.else
	jump_through_table __mcount_miss_v1
	.endif
.endm

.macro jump_to_runtime name
	BTI_C
	jump_through_table \name
.endm

	.text
	.balign	64
	hook_name _mcount
	hook_name mcount
	.cfi_startproc
	BTI_C
	mov	x1, x30
	.cfi_register x30, x1
	ldr	x30, [x29, #8]
	XPACLRI
	mov	x0, x30
	mov	x30, x1
	.cfi_restore x30
	.if HOOK_IN_RUNTIME
	adrp	x2, hook_ready
	ldrb	w2, [x2, :lo12:hook_ready]
	cbz	w2, 4f
	.endif
	mrs	x2, tpidr_el0
	adrp	x3, :gottprel:__mcount_view_v1
	ldr	x3, [x3, :gottprel_lo12:__mcount_view_v1]
	add	x2, x2, x3
	mov	w5, #HOOK_MULTIPLIER & 0xffff
	movk	w5, #HOOK_MULTIPLIER >> 16, lsl #16
	madd	w5, w0, w5, w1
	ldr	x4, [x2, #HOOK_VIEW_MASK]
	ands	x5, x5, x4
	b.eq	4f
	ldr	x2, [x2, #HOOK_VIEW_SLOTS]
	add	x3, x2, x5, lsl #1
	compare_slot
	b.ne	3f
1:	add	x3, x3, #HOOK_ARC_COUNT
2:	ldxr	x6, [x3]			/* a signal between these two makes the store fail */
	add	x6, x6, #1
	stxr	w5, x6, [x3]
	cbnz	w5, 2b
	ret
3:	eor	x3, x3, #2 * HOOK_GRANULE
	compare_slot
	b.eq	1b
4:	miss
	.cfi_endproc
	.size	_mcount, . - _mcount
	.size	mcount, . - mcount

	.if !HOOK_IN_RUNTIME
	begin_unloading
	BTI_C
	mov	x0, #HOOK_UNLOADING
	adr	x1, .
	miss
	end_unloading
	.endif

	/* Branch target identification, signed returns, the guarded control stack. */
	feature_note 0xc0000000, 7
	plain_stack
