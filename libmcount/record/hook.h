/* The hook's slow path: every call that the hit path did not count comes here, by way of
 * hook_miss in arch/arch.h. */
#ifndef LIBMCOUNT_RECORD_HOOK_H
#define LIBMCOUNT_RECORD_HOOK_H

#include "libmcount/table/arc.h"

/* A thread's way to its cache, as arch/abi.h lays it down. */
struct hook_view {
    struct arc *slots;
    uintptr_t mask;
};

/* Counts a call, and points `view` at the calling thread's cache. Context: hook. */
typedef void hook_counter(uintptr_t caller, uintptr_t callee, struct hook_view *view);

/* This runtime's. */
hook_counter hook_count;

/* Sends all calls to `counter` from now on. Those made before are in the common store, or are
 * passed on if `counter` is another runtime's. Context: ordinary. */
void hook_start(hook_counter *counter);

#endif
