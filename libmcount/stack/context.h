/* What a thread needs once stacks are recorded: its labels, its name, and room to walk its stack.
 * Only that thread uses it, except to record its waits. Context: anywhere. */
#ifndef LIBMCOUNT_STACK_CONTEXT_H
#define LIBMCOUNT_STACK_CONTEXT_H

#include "libmcount/table/label_stack.h"
#include "libmcount/thread/thread.h"
#include "libmcount/thread/thread_names.h"
#include "libmcount/unwind/walk.h"

enum { MOST_LABELS = 1024, MOST_BUCKETS = 16, MOST_SPANS = 256 };

struct stack_context {
    struct label_stack buckets;
    struct label_stack *labels; /* its thread's own_labels, which end with the thread */
    struct label *label_memory;
    uint32_t number;              /* in thread/thread_names.h, or 0 */
    char name[THREAD_NAME_BYTES]; /* from the program, or empty */
    volatile bool sample_is_late; /* the runtime had blocked the signal, so it is not our time */
    size_t open_spans;
    _Alignas(8) uint64_t spans[MOST_SPANS]; /* see source/timeline.c */

    /* These are used with signals blocked. */
    struct walk walk;
    uint32_t most_frames;
    frame_id *frames;
};

/* The calling thread's; NULL if stacks are not recorded, or the thread is not attached. */
INTERNAL THREAD_LOCAL struct stack_context *stack_context_own;

/* The calling thread's labels, kept apart for speed. Without a context their capacity is 0. */
INTERNAL THREAD_LOCAL struct label_stack own_labels;

/* The executable's constant strings, which need no copying, at run time. */
INTERNAL struct code_range constant_strings;

/* Threads that attach from now on get a context, for stacks of up to `depth` frames.
 * Context: ordinary. */
void stack_contexts_start(uint32_t depth);
bool stacks_are_on(void);

/* That depth; 0 if stacks are not recorded. */
uint32_t stacks_depth(void);

void stack_context_attach(struct thread *thread);

/* One that belongs to no thread, or NULL. */
struct stack_context *stack_context_new(void);

/* The calling thread's number, whose name is brought up to date. See stack_names_enter. */
uint32_t stack_context_thread_number(struct stack_context *context);

/* The same for any thread. With NULL for the kernel's name, the thread keeps the name it has. */
uint32_t stack_context_renumber(struct stack_context *context, int tid, const char *kernels_name);

/* An empty name brings back the kernel's. Call it with signals blocked. */
void stack_context_set_name(struct stack_context *context, const char *name);

/* In a forked child, whose thread stays inside its labels. */
void stack_contexts_after_fork(void);

#endif
