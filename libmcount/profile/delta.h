/* What is new in a snapshot since the one before, for readers of a live process. Nothing is taken
 * from the sources, so the process's own files stay whole: each sample's last value is remembered,
 * by a fingerprint of its stack. Context: anywhere, under the snapshot lock. */
#ifndef LIBMCOUNT_PROFILE_DELTA_H
#define LIBMCOUNT_PROFILE_DELTA_H

#include "libmcount/profile/snapshot.h"

/* Returns the delta, as a snapshot that can be visited once. The first delta has everything. NULL
 * when memory is exhausted. A span is in it once it has ended, or if `closes_spans` is set. */
const struct snapshot *delta_since_last(const struct snapshot *snapshot, bool closes_spans);

/* What the last delta left out: the memory in use, and the spans that are open. NULL if neither is
 * recorded. */
const struct snapshot *delta_levels(const struct snapshot *snapshot);

/* The snapshot that was last compared is about to be committed. */
void delta_follow_commit(bool forgets_losses);

/* Forgets the last snapshot, and gives the memory back. */
void delta_stop(void);

/* Leaves the parent's memory alone, whatever state another thread had it in. */
void delta_after_fork(void);

#endif
