/* The hook's slow path: every call that the hit path did not count comes here, by way of
 * hook_miss in arch/arch.h. */
#ifndef LIBMCOUNT_ENTRY_HOOK_H
#define LIBMCOUNT_ENTRY_HOOK_H

#include "libmcount/abi/runtime_api.h"

/* This runtime's. */
hook_counter hook_count;

/* Sends all calls to `counter` from now on. Those made before are in the common table, or are
 * passed on if `counter` is another runtime's. Context: ordinary. */
void hook_start(hook_counter *counter);

#endif
