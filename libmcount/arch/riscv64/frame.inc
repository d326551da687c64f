/* A frame of `bytes` that ends with a frame record. */
.macro enter_frame bytes
	addi	sp, sp, -\bytes
	.cfi_def_cfa_offset \bytes
	sd	ra, \bytes - 8(sp)
	sd	s0, \bytes - 16(sp)
	.cfi_offset ra, -8
	.cfi_offset s0, -16
	addi	s0, sp, \bytes
	.cfi_def_cfa s0, 0
.endm

.macro leave_frame bytes
	addi	sp, s0, -\bytes
	.cfi_def_cfa sp, \bytes
	ld	ra, \bytes - 8(sp)
	ld	s0, \bytes - 16(sp)
	.cfi_restore ra
	.cfi_restore s0
	addi	sp, sp, \bytes
	.cfi_def_cfa_offset 0
.endm

/* Loads or stores the registers, from the start of the frame on. */
.macro move_all instruction, registers:vararg
	.set	.Lplace, 0
	.irp register, \registers
	\instruction \register, .Lplace(sp)
	.set	.Lplace, .Lplace + 8
	.endr
.endm
