/* arch/stub.h for a CPU that has no stubs. No call is found to be direct, so the rest never runs.
 */
#include "libmcount/arch/rewriting.h"
#include "libmcount/arch/stub.h"

#if !__has_include("calls.h")
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* clang-format off */
uintptr_t arch_guess_target(uintptr_t site) { return 0; }
uintptr_t arch_read_direct_call(uintptr_t site) { return 0; }
bool arch_read_prologue(struct arch_stub *stub) { return false; }
void arch_make_stub(struct arch_stub *stub, uintptr_t at, uint64_t *const *counters, size_t number,
                    unsigned char code[ARCH_STUB_BYTES]) {}
bool arch_can_redirect(const struct arch_stub *stub, uintptr_t to) { return false; }
void arch_redirect(const struct arch_stub *stub, uintptr_t to) {}
void arch_leave_stub(const struct arch_stub *stub, size_t offset, ucontext_t *context) {}
/* clang-format on */
#endif
