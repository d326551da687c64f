/* The snapshot of all that gmon.out cannot hold: stacks, allocations and the timeline. With the
 * modules' tallies it makes the whole-process profile.
 * Context: anywhere, under the snapshot lock, but for whole_start and whole_restart. */
#ifndef LIBMCOUNT_RECORD_WHOLE_H
#define LIBMCOUNT_RECORD_WHOLE_H

#include "libmcount/base/losses.h"
#include "libmcount/base/settings.h"
#include "libmcount/table/event_buffer.h"

/* In the order of the file's sample types. The last four are record/heap.h's. */
enum { VALUE_CPU, VALUE_CALLS, VALUE_FIRST_OF_HEAP, VALUE_KINDS = VALUE_FIRST_OF_HEAP + 4 };

struct whole_sample {
    struct stack stack;
    uint64_t values[VALUE_KINDS];
    const struct event *event; /* or NULL */
};

struct whole {
    uint64_t start_ns, end_ns; /* since 1970 */
    uint64_t cpu_ns;           /* that the process used in between, while recording */
    uint64_t sampled_ns;       /* what the samples made of that */
    bool has_heap;
    struct losses losses;
};

/* Turns on what the settings ask for, or says why it cannot. Context: ordinary. */
void whole_start(const struct settings *settings);

/* Takes the snapshot, while every thread goes on recording. Call snapshot_collect first. */
const struct whole *whole_collect(void);

/* Goes through the snapshot. The CPU time adds up to the process's. `with_uncollected` is as for
 * snapshot_write. */
void whole_visit(void (*visit)(const struct whole_sample *sample, void *context), void *context,
                 bool with_uncollected);

/* Whether the snapshot has no sample, call, allocation or marker. */
bool whole_is_empty(void);

/* Forgets what is in the snapshot, but for live blocks and the modules' tallies. Stacks that
 * were not written count as a loss. */
void whole_forget(bool was_written);

/* Forgets all but the modules' tallies. */
void whole_reset(void);

/* In a forked child. */
void whole_restart(void);

#endif
