/* What the hit path knows about the runtime. The hit path is linked into users' binaries, so a
 * change here needs new names for the view and the slow path. The view of the old name then stays
 * zero, and the slow path of the old name reports HOOK_OUTDATED.
 *
 * Each thread has a struct hook_view, named __mcount_view_v1.
 *
 *   offset = (caller * HOOK_MULTIPLIER + callee) & mask      mask is read first, and only grows
 *   miss if offset is 0                                      so a view of zeros always misses
 *   try the arc at byte 2 * offset, then the one at byte 2 * (offset ^ HOOK_GRANULE)
 *   add 1 to the count of the one whose caller and callee match, or miss
 *
 * It does not ask whether recording is on: the runtime makes the arcs stop matching instead.
 * A miss goes to __mcount_miss_v1, or on x86-64 to __mcount_miss_v2, which counts the call. Each
 * CPU's hook.S gives the registers. */
#ifndef LIBMCOUNT_ABI_HOOK_H
#define LIBMCOUNT_ABI_HOOK_H

/* Modulo every cache size, the continued fraction of this number has small terms, which spreads
 * nearby call sites evenly. The callee is only added, so that one site's targets stay neighbours.
 */
#define HOOK_MULTIPLIER 0xd72e3

/* Bytes of callee address to a slot. Half the size of an arc. */
#define HOOK_GRANULE 16

#define HOOK_VIEW_SLOTS 0
#define HOOK_VIEW_MASK __SIZEOF_POINTER__

#define HOOK_ARC_CALLER 0
#define HOOK_ARC_CALLEE 8
#define HOOK_ARC_COUNT 16

/* Given as the caller by a module's last destructor: the module that holds the callee is about to
 * be unloaded. It reaches the runtime even where dlclose does not. */
#define HOOK_UNLOADING (-1)

/* Given as the caller for a hit path that is not supported. The call is not counted, and the user
 * is told to link the module again. */
#define HOOK_OUTDATED (-3)

#ifndef __ASSEMBLER__
#include <stdint.h>

struct hook_view {
    struct arc *slots;
    uintptr_t mask;
};
#endif

#endif
