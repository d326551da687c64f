/* What happened in each thread, in order, for the exports that show threads over time. */
#ifndef TOOL_EXPORT_EVENTS_H
#define TOOL_EXPORT_EVENTS_H

#include "tool/export/threads.h"

/* A sample that has weight in the chosen type, or else a marker or a wait that has a time. */
struct event {
    uint32_t thread;
    int64_t time; /* since the threads' start, or ABSENT */
    int64_t weight;
    int64_t waited; /* its weight in the type "wait" */
    size_t sample;
};

typedef ARRAY(struct event) event_list;

/* Sorted by thread and then by time. Those of a thread that have no time are its last. */
event_list events_of(const struct profile *profile, const struct sample_type *type,
                     const struct threads *threads);

/* How many events from `first` on belong to its thread. */
size_t events_in_thread(const event_list *events, size_t first);

/* Returns, for free(), a name such as "Wait: futex". */
char *events_wait_name(const struct profile *profile, size_t sample)
    __attribute__((returns_nonnull));

/* The name of the function that asked for the wait. */
const char *events_wait_caller(const struct profile *profile, size_t sample);

#endif
