/* ELF notes that every assembly file ends with. */

/* The stack need not be executable. */
.macro plain_stack
	.pushsection .note.GNU-stack, "", %progbits
	.popsection
.endm

/* The linker keeps a hardening feature only if every object claims it. */
.macro feature_note property, features
	.pushsection .note.gnu.property, "a"
	.balign	__SIZEOF_POINTER__
	.long	4, 8 + __SIZEOF_POINTER__, 5	/* sizes, NT_GNU_PROPERTY_TYPE_0 */
	.asciz	"GNU"
	.long	\property, 4, \features
	.balign	__SIZEOF_POINTER__
	.popsection
.endm
