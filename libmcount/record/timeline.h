/* Samples with their times, and the program's markers. Each kind has a buffer of its own, so a
 * flood of one cannot crowd out the other. Context: anywhere, with signals blocked. */
#ifndef LIBMCOUNT_RECORD_TIMELINE_H
#define LIBMCOUNT_RECORD_TIMELINE_H

#include "libmcount/record/tracer.h"
#include "libmcount/table/event_buffer.h"

/* False if there is no memory. Context: ordinary. */
bool timeline_start(void);
bool timeline_is_on(void);

/* Nanoseconds since 1970, by a clock that is not set back. It works without a timeline too. */
uint64_t timeline_now(void);

/* False if the sample was not taken in. */
bool timeline_add_sample(const struct stack *stack, uint64_t ns);

/* The strings may be NULL. A span that is not kept still takes its place among those to be ended.
 */
void timeline_mark(struct tracer *tracer, const char *name, const char *text, bool with_stack);
void timeline_begin_span(struct tracer *tracer, const char *name, const char *text, bool is_kept);
void timeline_end_span(struct tracer *tracer);

/* The rest are for one thread at a time. */

/* Notes which events there are now, for the next two. */
void timeline_copy(void);
void timeline_visit_copied(void (*visit)(const struct event *event, void *context), void *context);
void timeline_forget_copied(void);

/* In a forked child. */
void timeline_restart(void);

#endif
