/* The threads that a profile names, kept after they end. The first ROSTER_THREADS each have a
 * number of their own; later ones share a number with those of the same name, so memory is bounded.
 * Context: anywhere. */
#ifndef LIBMCOUNT_THREAD_ROSTER_H
#define LIBMCOUNT_THREAD_ROSTER_H

#include <stdint.h>

enum { ROSTER_THREADS = 4096, ROSTER_SHARED = 256, ROSTER_NAME_BYTES = 64 };

/* Numbers are less than this, and are never 0. */
enum { ROSTER_NUMBERS = 1 + ROSTER_THREADS + ROSTER_SHARED + 1 };

struct roster_entry {
    int tid; /* 0 if the entry is shared */
    char name[ROSTER_NAME_BYTES];
};

/* Returns a thread's number, now that it has this name. `number` is its last one, or 0. */
uint32_t roster_update(uint32_t number, int tid, const char *name);

/* The number that the thread shares with others of its name. */
uint32_t roster_share(uint32_t number);

const struct roster_entry *roster_at(uint32_t number);

/* In a forked child. */
void roster_restart(void);

#endif
