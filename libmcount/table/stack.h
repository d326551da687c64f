/* A backtrace, in a form that outlives the threads and libraries that it was taken in. */
#ifndef LIBMCOUNT_TABLE_STACK_H
#define LIBMCOUNT_TABLE_STACK_H

#include <stdint.h>

/* One of the frames below, a name from table/name_table.h, or code from module/module.h. */
typedef uint32_t frame_id;

enum {
    FRAME_NONE,
    FRAME_DISCARDED,
    FRAME_UNKNOWN,
    FRAME_TRUNCATED,
    FRAME_PROFILER,
    FRAME_GENERATED,
    FRAME_NO_CPU,
    FRAME_LOADING,
    FRAME_EXIT,
    FRAME_KERNEL,
    FRAME_FIRST_NAME,
    FRAME_FIRST_CODE = 1 << 21,
};

struct stack {
    const frame_id *frames; /* the leaf first */
    uint32_t depth;
    uint32_t thread; /* its number in thread/thread_names.h, or 0 */
};

#endif
