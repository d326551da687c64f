#include "libmcount/record/libraries.h"

#include "libmcount/record/gate.h"
#include "libmcount/record/patch.h"
#include "libmcount/record/snapshot.h"
#include "libmcount/record/tracer.h"

static bool process_is_exiting;

static RARE void verify(uintptr_t callee)
{
    struct image image;
    if (!mappings_find_image(callee, &image))
        return;
    const struct placement *known = modules_at(callee);
    if (known && placement_is(known, &image))
        return;

    snapshot_lock();
    for (struct placement *gone; (gone = modules_displaced_by(&image));) {
        snapshot_collect();
        snapshot_retire(gone);
    }
    snapshot_collect_time(); /* a library without the hook may have been there before */
    modules_place(&image);
    snapshot_unlock();
}

void libraries_meet(uintptr_t caller, uintptr_t callee)
{
    const struct placement *placement = modules_at(callee);
    if (!placement)
        verify(callee);
    else
        STORE(placement->module->profiled, true);
    if (!placement || !placement_holds(placement, caller))
        mappings_find(caller - 1, &(struct image){0});
}

void libraries_verify(uintptr_t callee)
{
    if (!placement_holds(modules_placements(), callee))
        verify(callee);
}

void libraries_unloading(uintptr_t address)
{
    /* At exit the executable's destructors come first, and no library is unmapped after its own. */
    if (placement_holds(modules_placements(), address))
        STORE(process_is_exiting, true);
    if (LOAD(process_is_exiting))
        return;
    patch_undo();
    snapshot_lock();
    snapshot_collect();
    struct placement *placement = modules_at(address);
    if (placement)
        snapshot_retire(placement);
    snapshot_unlock();
}

static void collect(void)
{
    snapshot_lock();
    snapshot_collect();
    snapshot_unlock();
}

void libraries_before_dlclose(void)
{
    gate_begin_unloading();
    patch_undo();
    if (LOAD(modules_executable()->next))
        collect(); /* identifies what the hook has not met, while it is still there */
}

static int is_placed_there(struct dl_phdr_info *info, size_t size, void *placement)
{
    (void)size;
    struct image image = image_from_iteration(info);
    return placement_is(placement, &image);
}

/* The loader's lock is not taken under ours: its holder may want ours, in a signal handler. If the
 * placement is reused in between, that library is only identified once more. */
void libraries_after_dlclose(void)
{
    for (struct placement *placement = modules_placements(); (placement = LOAD(placement->next));) {
        if (!LOAD(placement->module) || dl_iterate_phdr(is_placed_there, placement))
            continue;
        snapshot_lock();
        snapshot_collect();
        snapshot_retire(placement);
        snapshot_unlock();
    }
    if (tracers_are_on())
        collect(); /* the library may have been a caller, whose addresses another will get */
    gate_end_unloading();
}
