/* Walks the stack of a thread that waits in the kernel, which tells only its stack pointer and its
 * program counter. Where a frame needs another register, its value is searched for on the stack,
 * and is taken only if the code bears it out. Context: ordinary. */
#ifndef LIBMCOUNT_UNWIND_SCAN_H
#define LIBMCOUNT_UNWIND_SCAN_H

#include "libmcount/unwind/walk.h"

/* walk_next, for a walk that walk_from_outside began. */
enum walk_result scan_next(struct walk *walk, struct walk_frame *frame);

#endif
