/* What the program says about itself through <mcount.h>, and what libmcount-alloc.so says about its
 * blocks. Each does nothing unless what it would add to is recorded. Context: anywhere. */
#ifndef LIBMCOUNT_ENTRY_ANNOTATIONS_H
#define LIBMCOUNT_ENTRY_ANNOTATIONS_H

#include "libmcount/abi/runtime_api.h"
#include "libmcount/base/compiler.h"

INTERNAL const struct annotations annotations_own;

/* Starts the allocation log, unless that is done; NULL if no stacks are recorded. */
const struct heap_log *annotations_start_heap_log(struct heap_filter *filter);

#endif
