/* Memory that a job's processes share while they record waits: all those of one `mcount run`, or
 * else a process and its forks. Any of them may be killed at any moment, so it has no lock.
 * Context: the runtime's own thread, but for board_start. */
#ifndef LIBMCOUNT_THREAD_BOARD_H
#define LIBMCOUNT_THREAD_BOARD_H

#include "libmcount/thread/futex.h"

/* Without memory, the others do nothing. Context: ordinary. */
void board_start(void);

/* Says that threads have waited for a lock in shared memory, which another process holds. */
struct notice {
    _Alignas(8) uint64_t place; /* as thread/shared_memory.h has it */
    uint32_t layout, value;     /* as in struct futex */
    int32_t holder;
    _Alignas(8) uint64_t ns;
};

void board_post(const struct notice *notice);

/* Takes down the notices whose holder is a thread of this process. */
void board_collect(void (*take)(const struct notice *notice));

/* Idle processes take turns to look at their threads, one every `step_ns`. Returns how long it is
 * until the next free turn, up to `most_ns`. */
uint64_t board_take_turn(uint64_t step_ns, uint64_t most_ns);

#endif
