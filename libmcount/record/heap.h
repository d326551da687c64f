/* The allocation log: bytes and objects by stack, and which of them are still live.
 * Context: anywhere, with signals blocked, but for the first two. */
#ifndef LIBMCOUNT_RECORD_HEAP_H
#define LIBMCOUNT_RECORD_HEAP_H

#include "libmcount/record/heap_log.h"
#include "libmcount/record/ledger.h"

/* The ledger's weights. */
enum { HEAP_OBJECTS, HEAP_BYTES, HEAP_LIVE_OBJECTS, HEAP_LIVE_BYTES, HEAP_WEIGHTS };

void heap_configure(uint32_t mean_bytes);

/* As __mcount_heap_v1. */
const struct heap_log *heap_start(struct heap_filter *filter);

bool heap_is_on(void);
struct ledger *heap_ledger(void);

/* Forgets all blocks, the live ones too. */
void heap_clear(void);

/* In a forked child, which answers only for the blocks that it allocates itself. */
void heap_restart(void);

#endif
