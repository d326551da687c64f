/* A hit path that the runtime does not support, reduced to its miss, with an address in %r11. */
	.text
	.irp name, mcount, __fentry__
	.globl	\name
	.hidden	\name
\name:
	.endr
	mov	(%rsp), %r11
	jmp	*__mcount_miss_v1@GOTPCREL(%rip)

	.section .note.GNU-stack, "", @progbits
