/* The threads that a profile names, kept after they end. THREADS_NUMBERED of them each have a
 * number of their own. Any more share a number with those of the same name, so memory is bounded.
 * Context: anywhere. */
#ifndef LIBMCOUNT_THREAD_THREAD_NAMES_H
#define LIBMCOUNT_THREAD_THREAD_NAMES_H

#include "libmcount/table/slots.h"

enum { THREADS_NUMBERED = 4096, THREAD_NAMES_SHARED = 256, THREAD_NAME_BYTES = 64 };

/* Numbers are less than this, and are never 0. */
enum { THREAD_NUMBERS = 1 + THREADS_NUMBERED + THREAD_NAMES_SHARED + 1 };

struct thread_name {
    int tid; /* 0 if the entry is shared */
    char name[THREAD_NAME_BYTES];
};

/* Returns a thread's number, now that it has this name. `number` is its last one, or 0. */
uint32_t thread_names_update(uint32_t number, int tid, const char *name);

/* The number that the thread shares with others of its name. */
uint32_t thread_names_share(uint32_t number);

const struct thread_name *thread_names_at(uint32_t number);

/* The steps of table/slots.h, for these numbers. */
uint32_t thread_names_taken(void);
void thread_names_unmark_all(void);
void thread_names_keep(uint32_t number);
void thread_names_sweep(void);

#endif
