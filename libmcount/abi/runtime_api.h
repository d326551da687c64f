/* A process may hold two runtimes: libmcount.a in the executable, and libmcount.so.1 preloaded or
 * brought in by a library. The executable's is the active one, and the other passes its work on
 * through these tables. dlmopen may load more, and each does the same for the one that has set its
 * __mcount_active_v1. */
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

/* Raise it with any change to these tables, to abi/hook.h or to abi/heap_log.h. Runtimes that
 * differ in it do not work together, and the user is told to link again. */
enum { RUNTIME_API_VERSION = 1001 };

struct runtime_api {
    size_t version;
    hook_counter *count;
    int (*dump)(const char *path); /* 0, or a negative error number */
    int (*rotate)(const char *path);
    void (*reset)(void);
    void (*pause)(void);
    void (*resume)(void);
    const struct annotations *annotations;
    const struct heap_log *(*start_heap_log)(struct heap_filter *filter);
    void (*miss_allocator)(const char *path);
};

#endif
