/* What the hit path knows about the runtime. The hit path is linked into users' binaries, so none
 * of this may change. A runtime with another layout adds _v2 symbols and leaves the _v1 view at
 * zero: every call from an old binary then reaches __mcount_miss_v1, and is still counted.
 *
 * Each thread has a struct hook_view, named __mcount_view_v1.
 *
 *   offset = (caller * HOOK_MULTIPLIER + callee) & mask      mask is read first, and only grows
 *   miss if offset is 0                                      so a view of zeros always misses
 *   try the arc at byte 2 * offset, then the one at byte 2 * (offset ^ HOOK_GRANULE)
 *   add 1 to the count of the one whose caller and callee match, or miss
 *
 * It does not ask whether recording is on: the runtime makes the arcs stop matching instead.
 * A miss goes to __mcount_miss_v1, which counts the call. Each CPU's hook.S gives its registers.
 * On x86-64 that entry takes the caller in %r11, so newer hit paths go to __mcount_miss_v2. */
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

#ifndef __ASSEMBLER__
#include <stdint.h>

struct hook_view {
    struct arc *slots;
    uintptr_t mask;
};
#endif

#endif
