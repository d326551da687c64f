/* All that has been recorded, as one value that every writer reads. Writing is one transaction:
 * take a snapshot, write each file, and for a rotation commit it if all of them are in place.
 * Context: anywhere, between snapshot_lock and snapshot_unlock, unless it says otherwise. */
#ifndef LIBMCOUNT_PROFILE_SNAPSHOT_H
#define LIBMCOUNT_PROFILE_SNAPSHOT_H

#include "libmcount/base/losses.h"
#include "libmcount/source/cpu.h"

struct snapshot {
    struct window window;
    struct losses losses;
    struct sampling sampling;
    bool is_partial; /* the process has paused, or has had data committed */
    bool has_type[OWN_TYPES];
    /* Goes through the samples. Their values are by enum type_id. */
    void (*visit)(const struct snapshot *snapshot, const struct sample_visitor *visitor);
};

/* Turns on what the settings ask for, or says why it cannot. Context: ordinary. */
void snapshots_start(const struct settings *settings);

void snapshots_after_fork(void);

/* Also the lock for changing where modules are placed. */
void snapshot_lock(void);
void snapshot_unlock(void);

/* Never waits. It is for a caller that has all signals blocked, and ends with snapshot_leave. */
bool snapshot_try_lock(void);
void snapshot_leave(void);

/* Every thread goes on recording meanwhile. The result lasts until the next one is taken. */
const struct snapshot *snapshot_take(enum purpose purpose);

/* Forgets what is in the snapshot, which ends it. Stacks that no file has got count as a loss. */
void snapshot_commit(const struct snapshot *snapshot, bool stacks_are_written);

/* Has `listener` called with the arguments of each commit, just before it. Context: ordinary. */
void snapshots_announce_commits(void (*listener)(const struct snapshot *, bool));

/* Forgets everything recorded so far. */
void snapshot_reset(void);

#endif
