/* A frame of `bytes` that starts with a frame record. The hints sign and check the return address,
 * and the first is also a landing pad; older CPUs pass over them. */
.macro enter_frame bytes
	hint	25				/* paciasp */
	.cfi_window_save
	sub	sp, sp, #\bytes
	.cfi_def_cfa_offset \bytes
	stp	x29, x30, [sp]
	.cfi_rel_offset x29, 0
	.cfi_rel_offset x30, 8
	mov	x29, sp
	.cfi_def_cfa_register x29
.endm

.macro leave_frame bytes
	mov	sp, x29
	.cfi_def_cfa_register sp
	ldp	x29, x30, [sp]
	.cfi_restore x29
	.cfi_restore x30
	add	sp, sp, #\bytes
	.cfi_def_cfa_offset 0
	hint	29				/* autiasp */
	.cfi_window_save
.endm
