/* Asks the peers for their data, and queues the messages that they send. */
#ifndef TOOL_LIVE_GATHER_H
#define TOOL_LIVE_GATHER_H

#include "tool/live/peers.h"

#include <signal.h>

/* Waits until something arrives, or a little while, and at most until `until_ns`. Returns -1 if a
 * signal's handler has run, 1 if `descriptor` is ready, or else 0. `mask` is as for ppoll. */
int gather_poll(struct peers *peers, int64_t until_ns, int descriptor, const sigset_t *mask);

/* Asks each peer for all its data, and polls until all have answered or timed out. */
void gather_end_window(struct peers *peers, bool is_last);

/* Moves `final_heaps` to `arrivals`, for a window that ends because the processes have ended. */
void gather_take_final_heaps(struct peers *peers);

#endif
