/* MCOUNT_WALL: looks at every thread from outside, so that no signal interrupts a wait.
 * Context: the runtime's own thread. */
#ifndef LIBMCOUNT_ENTRY_WATCHER_H
#define LIBMCOUNT_ENTRY_WATCHER_H

#include <stdbool.h>
#include <stdint.h>

/* `has_own_descriptors` says that the calling thread's descriptors are not the program's. Otherwise
 * it opens none, and the stacks of waits are unknown. Returns how long to wait before the first
 * look. */
uint64_t watcher_begin(bool has_own_descriptors);

/* Looks at the next threads. Returns how long to wait before the next time. */
uint64_t watcher_look(void);

#endif
