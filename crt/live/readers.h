/* All the readers of this process. They get the same stream of deltas, each from when it began.
 * Context: under the snapshot lock, on a stack with room for writing. */
#ifndef CRT_LIVE_READERS_H
#define CRT_LIVE_READERS_H

#include "crt/live/reader.h"
#include "libmcount/profile/snapshot.h"

enum { MOST_READERS = 16 };

/* An entry is free if its socket is 0. */
INTERNAL struct reader readers[MOST_READERS];

/* Whether any reader has begun. */
bool readers_exist(void);

/* These queue a last delta before its data is lost, to a commit or to the program's end. */
void readers_before_commit(const struct snapshot *snapshot, bool forgets_losses);
void readers_report_end(enum live_kind kind);

/* Tells the readers that the program goes on after all. */
void readers_after_failed_exec(void);

/* A child has none of its parent's readers. */
void readers_after_fork(void);

/* The rest are for the runtime's thread. */

/* Takes over the socket. With `is_invited`, the reader begins at once, without a request, and gets
 * all that has been recorded. */
void readers_admit(int socket, bool is_invited);

/* Queues what the readers have asked for. */
void readers_answer(void);

/* Disconnects the lost readers. */
void readers_prune(void);

#endif
