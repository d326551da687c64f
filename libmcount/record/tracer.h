/* What a thread needs once stacks are recorded: its labels, its name, and room to walk its stack.
 * Only that thread uses it. Context: anywhere. */
#ifndef LIBMCOUNT_RECORD_TRACER_H
#define LIBMCOUNT_RECORD_TRACER_H

#include "libmcount/table/label_stack.h"
#include "libmcount/thread/roster.h"
#include "libmcount/thread/thread.h"
#include "libmcount/unwind/walk.h"

enum { TRACER_LABELS = 1024, TRACER_BUCKETS = 16, TRACER_SPANS = 256 };

struct tracer {
    struct label_stack buckets;
    uint32_t number;              /* in the roster, or 0 */
    char name[ROSTER_NAME_BYTES]; /* from the program, or empty */
    volatile bool sample_is_late; /* it was held back until the runtime let it in */
    size_t open_spans;
    uint64_t spans[TRACER_SPANS]; /* see record/timeline.c */

    /* These are used with signals blocked. */
    struct walk walk;
    uint32_t most_frames;
    frame_id *frames;
};

/* The calling thread's; NULL if stacks are not recorded, or it has not been taken in. */
INTERNAL THREAD_LOCAL struct tracer *tracer_own;

/* Its labels, which are reached more often than all the rest. Without a tracer they have no room.
 */
INTERNAL THREAD_LOCAL struct label_stack tracer_labels;

/* The executable's constant strings, which need no copying, at run time. */
INTERNAL struct code_range tracer_constants;

/* Threads that attach from now on get a tracer, for stacks of up to `depth` frames.
 * Context: ordinary. */
void tracers_start(uint32_t depth);
bool tracers_are_on(void);

void tracer_attach(struct thread *thread);

/* The calling thread's number in the roster, whose entry is brought up to date. */
uint32_t tracer_enrol(struct tracer *tracer);

/* An empty name brings back the kernel's. Call it with signals blocked. */
void tracer_set_name(struct tracer *tracer, const char *name);

/* In a forked child, whose thread stays inside its labels. */
void tracers_restart(void);

#endif
