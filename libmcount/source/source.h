/* What each kind of data provides. source.c has the list of them all.
 *
 * Threads add to a source at any time, by functions of its own. Those below are called with signals
 * blocked, and may be in a signal handler. */
#ifndef LIBMCOUNT_SOURCE_SOURCE_H
#define LIBMCOUNT_SOURCE_SOURCE_H

#include "gmon/conventions.h"
#include "gmon/sample_types.h"
#include "libmcount/base/settings.h"
#include "libmcount/base/usage.h"
#include "libmcount/table/event_buffer.h"
#include "libmcount/thread/thread.h"

enum { SOURCE_MOST_TYPES = 5 };

struct sample {
    struct stack stack;
    const uint64_t *values;    /* one for each of the source's types */
    const struct event *event; /* if it has a time; or NULL */
};

struct sample_visitor {
    void (*visit)(const struct sample *sample, void *context);
    void *context;
};

enum purpose {
    PURPOSE_COPY,       /* the data stays, for later files too */
    PURPOSE_CHECKPOINT, /* a copy that is read only if the process never writes a better one */
    PURPOSE_ROTATE,     /* it is committed if it can be written */
    PURPOSE_EXEC,       /* a copy, as the program is about to be replaced */
    PURPOSE_LAST,       /* the process is ending, so memory may be given back */
};

/* The time since the start, or since the last commit. */
struct window {
    enum purpose purpose;
    uint64_t start_ns, end_ns; /* since 1970 */
    struct spending spent;     /* by the process in it, while recording */
    unsigned new_threads;      /* that began in it, but for the process's first */
    unsigned sources_with_data;
    bool is_live; /* earlier values will be subtracted, so a sum may not be corrected downwards */
};

struct source {
    size_t type_count;
    enum type_id types[SOURCE_MOST_TYPES];

    /* Any of these may be NULL. The first group is called by one thread at a time. */

    /* Called at the start, if stacks are to be recorded. False says that there is no memory for
     * that. Context: ordinary. */
    bool (*start)(const struct settings *settings);

    /* If this is false, the source's types are left out of the file. */
    bool (*is_on)(void);

    /* Copies what there is now, while threads go on adding. Returns whether there is anything. */
    bool (*collect)(enum purpose purpose);

    /* Gives out what was collected, as often as it is asked. */
    void (*visit)(const struct window *window, const struct sample_visitor *visitor);

    /* What was collected is safely written: forgets it. */
    void (*commit)(const struct window *window);

    /* mcount_reset collects and commits. This forgets whatever a commit keeps. */
    void (*reset)(void);

    /* Leaves the parent's data behind, whatever state another thread had it in. */
    void (*after_fork)(void);

    /* Recording has been paused or resumed; thread/recording.h says which. */
    void (*recording_changed)(void);

    /* The rest are called by the thread that they are about, in this order. */

    /* It is taking over this record from a thread of the parent process, whose data must go. */
    void (*forget_thread)(struct thread *thread);

    /* It has claimed the record. If an ended thread had that, its stack context is still there. */
    void (*retire_thread)(struct thread *thread);

    /* The record and the stack context are its own. */
    void (*attach_thread)(struct thread *thread);

    /* The program has created it to run this function. Signals are not blocked. */
    void (*begin_thread)(struct thread *thread, uintptr_t function);

    /* A sample of `ns` of its CPU time has this stack. */
    void (*sample_thread)(struct thread *thread, const struct stack *stack, uint64_t ns);

    /* It is about to end, but destructors may still run. A thread can also end without this. */
    void (*end_thread)(struct thread *thread);
};

/* It ends with NULL. */
INTERNAL const struct source *const sources[];

/* Calls one of those functions in each source that has it. The arguments may use `*source`. */
#define SOURCES_CALL(function, ...)                                       \
    for (const struct source *const *source = sources; *source; source++) \
    (*source)->function ? (*source)->function(__VA_ARGS__) : (void)0

#endif
