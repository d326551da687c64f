/* A hit path that the runtime does not support, reduced to its miss: the caller is in %r11. */
	.text
	.globl	mcount
	.hidden	mcount
mcount:
	mov	8(%rbp), %r11
	jmp	*__mcount_miss_v1@GOTPCREL(%rip)

	.section .note.GNU-stack, "", @progbits
