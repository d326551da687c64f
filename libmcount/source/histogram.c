#include "libmcount/source/histogram.h"

#include "libmcount/base/losses.h"
#include "libmcount/stack/nearest_call.h"

static struct unplaced unplaced;

/* A thread's histogram reuses the arc table. An arc's callee is the link-time address, and its
 * caller is the pointer to the module plus the kind of bin. */
static void add_to_bin(struct thread *thread, struct code_place place, enum bin_kind kind,
                       uint64_t ns)
{
    struct arc *bin =
        ns > 0 && place.module
            ? arc_table_intern(&thread->samples, (uintptr_t)place.module + kind, place.address)
            : NULL;
    if (bin)
        FETCH_ADD(bin->count, ns);
    else
        FETCH_ADD(*(kind == BIN_USER ? &unplaced.program.user_ns : &unplaced.program.kernel_ns),
                  ns);
    if (!bin && place.module)
        losses_add(LOSS_NS_NO_MEMORY, ns);
}

void histogram_add(struct thread *thread, const ucontext_t *interrupted,
                   const struct weight *weight)
{
    uintptr_t pc = arch_interrupted_pc(interrupted);
    const struct module *module = modules_at(pc);
    struct code_place leaf = {module, module ? pc - LOAD(module->bias) : 0}, place = leaf;
    uint64_t user_ns = weight->ns - weight->kernel_ns;
    bool has_own_file = module && LOAD(module->is_profiled);
    if (module && !has_own_file && module != modules_executable() &&
        code_range_holds(module->profiler_code, leaf.address)) {
        FETCH_ADD(unplaced.hook_ns, user_ns);
        user_ns = 0;
    }
    if (user_ns + weight->kernel_ns > 0 && !has_own_file)
        place = nearest_profiled_call(thread, interrupted);
    if (!place.module && module == modules_executable()) /* its hook may not have run yet */
        place = leaf;
    add_to_bin(thread, place, BIN_USER, user_ns);
    add_to_bin(thread, place, BIN_KERNEL, weight->kernel_ns);
    FETCH_ADD(unplaced.program.kernel_ns, weight->missed_kernel_ns);
}

static void take_bin(struct arc *bin, void *unused)
{
    (void)unused;
    uintptr_t kind = bin->caller % _Alignof(struct module);
    struct module *module = (struct module *)(bin->caller - kind);
    uint64_t ns = arc_untaken(bin);
    if (ns == 0)
        return;
    module->is_saved = false;
    if (!tally_add(&module->samples, kind, arc_callee(bin), ns))
        losses_add(LOSS_NS_NO_MEMORY, ns);
    bin->taken += ns;
}

struct unplaced histogram_collect(void)
{
    struct module *executable = modules_executable();
    if (clocks_hz() > 0 && executable->is_profiled && executable->outside)
        tally_add(&executable->samples, BIN_REST, executable->outside, 1);
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
        arc_table_visit(&thread->samples, &(struct arc_visitor){.visit = take_bin});
    for (struct module *module = executable; module; module = module->next)
        tally_sort(&module->samples);
    return (struct unplaced){{LOAD(unplaced.program.user_ns), LOAD(unplaced.program.kernel_ns)},
                             LOAD(unplaced.hook_ns)};
}

void histogram_commit(const struct unplaced *collected)
{
    FETCH_ADD(unplaced.program.user_ns, -collected->program.user_ns);
    FETCH_ADD(unplaced.program.kernel_ns, -collected->program.kernel_ns);
    FETCH_ADD(unplaced.hook_ns, -collected->hook_ns);
    for (struct module *module = modules_executable(); module; module = module->next)
        tally_clear(&module->samples);
}

void histogram_after_fork(void)
{
    unplaced = (struct unplaced){0};
    for (struct module *module = modules_executable(); module; module = module->next)
        module->samples = (struct tally){0};
}
