/* The yardstick: a runtime in a shared library, whose hook only returns. */
	.text
	.irp name, mcount, __monstartup, _mcleanup
	.globl	\name
	.type	\name, @function
\name:
	.endr
	ret

	.section .note.GNU-stack, "", @progbits
