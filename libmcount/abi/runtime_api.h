/* A process may hold two runtimes: libmcount.a in the executable, and libmcount.so.1 preloaded or
 * brought in by a library. The executable's is the active one, and the other passes its work on
 * through these tables. dlmopen may load more, and each does the same for the one that has set its
 * __mcount_active_v1. They may be of different releases, so struct runtime_api can only be added
 * to, and the rest cannot change. */
#ifndef LIBMCOUNT_ABI_RUNTIME_API_H
#define LIBMCOUNT_ABI_RUNTIME_API_H

#include "libmcount/abi/heap_log.h"
#include "libmcount/abi/hook.h"

/* Counts a call, and points `view` at the calling thread's cache. Context: hook. */
typedef void hook_counter(uintptr_t caller, uintptr_t callee, struct hook_view *view);

struct annotations {
    /* `frame` and `caller` are a struct pusher's. A scoped push returns the depth to cut to. */
    size_t (*push_label)(const char *name, uintptr_t frame, uintptr_t caller, uintptr_t site,
                         bool is_scoped);
    void (*pop_label)(uintptr_t stack_pointer);
    void (*cut_labels)(size_t depth);
    void (*enter_bucket)(const char *name);
    void (*leave_bucket)(void);
    void (*name_thread)(const char *name);
    void (*mark)(const char *name, const char *text, bool with_stack);
    void (*begin_span)(const char *name, const char *text);
    void (*end_span)(void);
};

struct runtime_api {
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
    void (*miss_allocator)(const char *path);
};

#define PEER_HAS(table, member) ((table)->size > offsetof(struct runtime_api, member))

#endif
