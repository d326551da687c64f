/* All the readers of this process. They get the same stream of changes, each from where it began.
 * Context: under the snapshot lock, on a stack with room for writing. */
#ifndef CRT_LIVE_READERS_H
#define CRT_LIVE_READERS_H

#include "crt/live/reader.h"
#include "libmcount/profile/snapshot.h"

enum { MOST_READERS = 16 };

/* A place is free if its socket is 0. */
INTERNAL struct reader readers[MOST_READERS];

/* Whether any reader has begun. */
bool readers_exist(void);

/* Each queues what would otherwise be lost: to a commit, and to the program's end. */
void readers_before_commit(const struct snapshot *snapshot, bool forgets_losses);
void readers_take_leave(enum live_kind kind);

/* Takes that leave back. */
void readers_stay(void);

/* A child has none of its parent's readers. */
void readers_after_fork(void);

/* The rest are for the runtime's thread. */

/* Takes over the socket. One who `is_invited` gets all that has been recorded, without asking. */
void readers_admit(int socket, bool is_invited);

/* Queues what the readers have asked for. */
void readers_answer(void);

/* Lets the lost readers go. */
void readers_prune(void);

#endif
