/* arch/trampoline.h for a CPU that has no trampolines. No call is found to be direct, so the rest
 * never runs.
 */
#include "libmcount/arch/rewriting.h"
#include "libmcount/arch/trampoline.h"

#if !__has_include("calls.h")
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* clang-format off */
uintptr_t arch_guess_target(uintptr_t site) { return 0; }
uintptr_t arch_read_direct_call(uintptr_t site) { return 0; }
bool arch_read_prologue(struct arch_trampoline *trampoline) { return false; }
void arch_make_trampoline(struct arch_trampoline *trampoline, uintptr_t at, uint64_t *const *counters, size_t number,
                    unsigned char code[ARCH_TRAMPOLINE_BYTES]) {}
bool arch_can_redirect(const struct arch_trampoline *trampoline, uintptr_t to) { return false; }
void arch_redirect(const struct arch_trampoline *trampoline, uintptr_t to) {}
void arch_leave_trampoline(const struct arch_trampoline *trampoline, size_t offset, ucontext_t *context) {}
/* clang-format on */
#endif
