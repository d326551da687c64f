/* Each CPU's hook.S is assembled twice: into the runtime, and with HOOK_STUB into the object that
 * -lmcount adds to each module. These macros hold what differs.
 *
 * The runtime's copy can be called before it is relocated or has thread-local storage, by an IFUNC
 * resolver, so it tests hook_ready first. The stub's copy need not: the loader relocates a module
 * after the libraries it depends on, and thread-local storage is zero until it is set up. */

#ifdef HOOK_STUB
#define HOOK_IN_RUNTIME 0
#else
#define HOOK_IN_RUNTIME 1
#endif

/* Starts a function that compilers call. In the stub it is hidden, which makes the call direct,
 * and weak, so that -lmcount may be given twice. */
.macro hook_name name
	.if HOOK_IN_RUNTIME
	.globl	\name
	.else
	.weak	\name
	.hidden	\name
	.endif
	.type	\name, %function
\name:
.endm

/* Makes `function` the last destructor of its module. */
.macro last_destructor function
	.pushsection .fini_array.00000, "aw", %fini_array
	.balign	__SIZEOF_POINTER__
	.dc.a	\function
	.popsection
.endm
