/* The optional parts of a CPU's folder, for a CPU that lacks them. */
#include "libmcount/arch/patching.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* clang-format off */
#if !__has_include("decode.c")
struct branch arch_call_before(const unsigned char *end) { return (struct branch){BRANCH_NONE, 0}; }
struct branch arch_jump_at(const unsigned char *code) { return (struct branch){BRANCH_NONE, 0}; }
uintptr_t arch_linkage_slot(const unsigned char *code) { return 0; }
bool arch_measure_frame(const unsigned char *code, const unsigned char *end, size_t *bytes) { *bytes = 0; return false; }
#endif

#if !ARCH_CAN_PATCH
bool arch_read_call(unsigned char *end, struct arch_call *call) { return false; }
uintptr_t arch_read_direct_call(uintptr_t site) { return 0; }
uintptr_t arch_read_entry_jump(uintptr_t end) { return 0; }
bool arch_make_trampoline(const struct arch_plan *plan, uintptr_t at, struct arch_trampoline *made) { return false; }
bool arch_plan_rewrite(const struct arch_plan *plan, uintptr_t to, struct arch_rewrite *rewrite) { return false; }
void arch_rewrite(const struct arch_rewrite *rewrite, bool is_changed) {}
void arch_leave_trampoline(const struct arch_step *step, uintptr_t pc, ucontext_t *context) {}
#endif
/* clang-format on */
