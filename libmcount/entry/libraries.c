#include "libmcount/entry/libraries.h"

#include "libmcount/base/message.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/code/patch.h"
#include "libmcount/profile/snapshot.h"
#include "libmcount/source/calls.h"
#include "libmcount/thread/recording.h"

/* Under the snapshot lock. */
static void retire(void *argument)
{
    struct module *module = argument;
    if (!module->is_placed || module->is_lasting)
        return;
    calls_retire(module);
    STORE(module->is_placed, false);
}

static bool overlaps(const struct module *old, const struct module *module, uintptr_t bias)
{
    return old->bias + old->code.low < bias + module->code.high &&
           bias + module->code.low < old->bias + old->code.high;
}

static void place(struct module *module, uintptr_t bias)
{
    snapshot_lock();
    for (struct module *old = modules_executable(); old; old = LOAD(old->next))
        if (old == module ? old->bias != bias : overlaps(old, module, bias))
            retire(old);
    tally_reserve(&module->samples);
    STORE(module->bias, bias);
    STORE(module->is_placed, true);
    STORE(module->checking_tid, 0);
    snapshot_unlock();
}

static void place_by_loader(void *address)
{
    struct image image;
    struct module *module = modules_find((uintptr_t)address, &image);
    if (module && !module->is_lasting &&
        (LOAD(module->checking_tid) || !LOAD(module->is_placed) ||
         LOAD(module->bias) != image.bias))
        place(module, image.bias);
}

/* The module whose code is at `address` now, or NULL. A library that does not report its unloading
 * may have left unseen, and so may any other while a dlclose is under way. */
static struct module *module_now_at(uintptr_t address, bool trusts_reports)
{
    struct module *module = modules_at(address);
    if (module && (module->is_lasting || (trusts_reports && LOAD(module->reports_unloading))))
        return module;
    own_stack_run(place_by_loader, (void *)address);
    return modules_at(address);
}

static int place_loaded_file(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    struct image image = image_from_iteration(info);
    struct module *module =
        modules_at(image.bias + image_code(&image).low) ? NULL : modules_intern(&image);
    if (module && !module->is_lasting) {
        place(module, image.bias);
        STORE(module->reports_unloading, true);
    }
    return 0;
}

void libraries_identify_all(void)
{
    dl_iterate_phdr(place_loaded_file, NULL);
}

static void enlist(struct arc *arc, struct module *module, uint64_t ends)
{
    if (module && !module->is_lasting)
        arc_list_add(&module->arcs, arc);
    __atomic_fetch_or(&arc->taken, ends, __ATOMIC_SEQ_CST);
}

void libraries_identify(struct arc *arc)
{
    uintptr_t caller = arc->caller - 1;
    if (!(LOAD(arc->taken) & ARC_CALLEE_KNOWN)) {
        struct module *module = module_now_at(arc_callee(arc), true);
        if (module && !LOAD(module->is_profiled)) {
            STORE(module->reports_unloading, true);
            STORE(module->is_profiled, true);
        }
        enlist(arc, module,
               module && module_holds(module, caller) ? ARC_BOTH_KNOWN : ARC_CALLEE_KNOWN);
    }
    if (!(LOAD(arc->taken) & ARC_CALLER_KNOWN))
        enlist(arc, module_now_at(caller, true), ARC_CALLER_KNOWN);
}

void libraries_verify(uintptr_t caller, uintptr_t callee)
{
    const struct module *module = module_now_at(callee, false);
    if (!module || !module_holds(module, caller - 1))
        module_now_at(caller - 1, false);
}

void libraries_report_outdated(uintptr_t address)
{
    losses_add(LOSS_CALLS_OUTDATED, 1);
    struct module *module = modules_at(address);
    if (!module || !LOAD(module->is_outdated))
        module = module_now_at(address, false);
    if (module && !LOAD(module->is_outdated) && !EXCHANGE(module->is_outdated, true))
        message("not recorded: the calls in %s, which was linked against an earlier libmcount; "
                "link it again",
                module->path);
}

void libraries_unloading(uintptr_t address)
{
    /* At exit the executable's destructors come first, and no library is unmapped after its own. */
    static bool process_is_exiting;
    if (module_holds(modules_executable(), address))
        STORE(process_is_exiting, true);
    if (LOAD(process_is_exiting))
        return;
    snapshot_lock();
    struct module *module = modules_at(address);
    if (module)
        own_stack_call(retire, module);
    snapshot_unlock();
    patch_before_unloading(module); /* now that its arcs are closed, none gets a new trampoline */
}

void libraries_before_dlclose(void)
{
    recording_begin_unloading();
    patch_before_unloading(NULL);
}

static int is_placed_there(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    struct module *module = argument;
    struct image image = image_from_iteration(info);
    return image.bias == LOAD(module->bias) && module_is(module, &image);
}

/* The loader's lock must not be taken under ours, since its holder may want ours in a signal
 * handler. So a library can be loaded again between the loader's answer and our lock. A call into
 * it then clears `checking_tid`, which keeps it from being retired. */
void libraries_after_dlclose(void)
{
    int tid = sys_tid();
    for (struct module *module = modules_executable(); module; module = LOAD(module->next)) {
        if (module->is_lasting || !LOAD(module->is_placed))
            continue;
        (void)EXCHANGE(module->checking_tid, tid);
        if (dl_iterate_phdr(is_placed_there, module)) {
            SWAP_IF(module->checking_tid, tid, 0);
            continue;
        }
        snapshot_lock();
        if (LOAD(module->checking_tid) == tid)
            own_stack_call(retire, module);
        snapshot_unlock();
    }
    recording_end_unloading();
}
