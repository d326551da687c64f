/* Each CPU's hook.S is assembled twice: into the runtime, and with HOOK_STUB into the object that
 * -lmcount adds to each module. These macros hold what differs.
 *
 * The runtime's copy can be called before it is relocated or has thread-local storage, by an IFUNC
 * resolver, so it tests hook_ready first. The stub's copy need not: the loader relocates a module
 * after the libraries it depends on, and thread-local storage is zero until it is set up. */

#include "libmcount/abi/note.h"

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

.macro forward name, target
	hook_name \name
	.cfi_startproc
	jump_to_runtime \target
	.cfi_endproc
	.size	\name, . - \name
.endm

/* The function that tells the runtime of an unload stands between these two, at the end of the
 * stub's code. They make it the last destructor of its module, and note where that code lies.
 *
 * Before it come the two functions that gcrt1.o calls. If the C library is linked before -lmcount,
 * it would get those calls and start its own profiler; a definition in the module wins anyway. */
.macro begin_unloading
	forward	__monstartup, __mcount_monstartup_v1
	forward	_mcleanup, __mcount_mcleanup_v1
	.type	mcount_unloading, %function
mcount_unloading:
	.cfi_startproc
.endm

.macro end_unloading
	.cfi_endproc
	.size	mcount_unloading, . - mcount_unloading
.Lstub_end:
	.pushsection .fini_array.00000, "aw", %fini_array
	.balign	__SIZEOF_POINTER__
	.dc.a	mcount_unloading
	.popsection

	.pushsection .note.libmcount, "a", %note
	.balign	4
	.long	.Lowner_end - .Lowner, 8, NOTE_PROFILER_CODE
.Lowner:
	.asciz	NOTE_OWNER
.Lowner_end:
	.balign	4
	.long	.Lstub_start - .
	.long	.Lstub_end - .
	.popsection
.endm

	.text
.Lstub_start:
