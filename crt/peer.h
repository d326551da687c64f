/* A process may hold two runtimes: libmcount.a in the executable, and libmcount.so.1 preloaded or
 * brought in by a library. The executable's is the active one, and the other passes its work on.
 * They may be of different releases, so the table below can only be added to. */
#ifndef CRT_PEER_H
#define CRT_PEER_H

#include "libmcount/record/annotations.h"
#include "libmcount/record/heap_log.h"
#include "libmcount/record/hook.h"

struct peer {
    size_t size; /* of this struct */
    hook_counter *count;
    int (*dump)(const char *path); /* 0, or a negative error number */
    int (*rotate)(const char *path);
    void (*reset)(void);
    void (*pause)(void);
    void (*resume)(void);
    /* An older runtime may lack these. */
    const struct annotations *annotations;
    const struct heap_log *(*start_heap_log)(struct heap_filter *filter);
};

#define PEER_HAS(table, member) ((table)->size > offsetof(struct peer, member))

/* This runtime's. */
INTERNAL const struct peer peer_self;

/* The one that is to be active. Context: ordinary. */
const struct peer *peer_choose(void);

#endif
