/* The memory that holds trampolines, and the way out of them.
 *
 * Nothing has unwind data for a trampoline. So each is stored with its steps, which tell for each
 * instruction where the program's own code is as far on. What is stored is never changed or freed,
 * since a thread may be in it. Context: anywhere. */
#ifndef LIBMCOUNT_CODE_AREAS_H
#define LIBMCOUNT_CODE_AREAS_H

#include "libmcount/arch/patching.h"
#include "libmcount/module/module.h"

/* These three are for one thread at a time. The first two return an address with room for any
 * trampoline, from which it reaches all of the module; or 0. */
uintptr_t areas_room_near(struct code_range module);

/* One that differs from `target` by a multiple of ARCH_TRAMPOLINE_STRIDE. It takes a mapping. */
uintptr_t areas_room_in_stride(uintptr_t target, struct code_range module);

/* Stores a trampoline at the address that one of those has just returned. Returns 0, or the
 * kernel's refusal to make it writable. Call writing_close afterwards. */
int areas_store(uintptr_t at, const struct arch_trampoline *trampoline);

/* Beside the trampolines there are arrays of this many words. The first word is 1, and the kernel
 * wipes them all in a forked child. */
enum { AREA_WORDS = 8192 };

/* The array for the trampolines near a module; NULL before areas_room_near has found room. */
uint64_t *areas_words_near(struct code_range module);

/* Gives every array in turn, and then NULL. `*place` starts at 0. */
uint64_t *areas_next_words(size_t *place);

/* The instruction of the program's own that stands for the one at this address. Outside of the
 * trampolines, that is the address itself. */
uintptr_t areas_original(uintptr_t address);

/* If a signal has found the thread in a trampoline, moves it to the program's own code. */
void areas_leave(siginfo_t *info, ucontext_t *context);

#endif
