/* A backtrace, in a form that outlives the threads and libraries that it was taken in. */
#ifndef LIBMCOUNT_TABLE_STACK_H
#define LIBMCOUNT_TABLE_STACK_H

#include "libmcount/base/hash.h"

#include <stdbool.h>

/* One of the frames below, a name from table/name_table.h, or code from module/module.h or
 * module/generated.h. */
typedef uint32_t frame_id;

enum {
    FRAME_NONE,
    FRAME_DISCARDED,
    FRAME_UNKNOWN,
    FRAME_TRUNCATED,
    FRAME_PROFILER,
    FRAME_GENERATED,
    FRAME_NO_CPU,
    FRAME_STOPPED,
    FRAME_LOADING,
    FRAME_EXIT,
    FRAME_KERNEL,
    FRAME_FIRST_NAME,
    FRAME_FIRST_CODE = 1 << 21,
};

#define FRAME_FIRST_GENERATED UINT32_C(0xe0000000)

static inline bool frame_is_generated(frame_id frame)
{
    return frame == FRAME_GENERATED || frame >= FRAME_FIRST_GENERATED;
}

/* Values that set apart samples with the same frames. profile/pprof_file.c names each. */
enum { TAG_SYSCALL, TAG_LOCK, TAG_KEYS };

struct tags {
    _Alignas(8) uint64_t of[TAG_KEYS]; /* 0 where the sample has no such tag */
};

struct stack {
    const frame_id *frames; /* the leaf first */
    uint32_t depth;
    uint32_t thread; /* its number in thread/thread_names.h, or 0 */
    struct tags tags;
};

/* With no thread and no tags. */
static inline struct stack stack_of_frames(const frame_id *frames, uint32_t depth)
{
    return (struct stack){.frames = frames, .depth = depth};
}

static inline uint64_t stack_hash(const struct stack *stack)
{
    uint64_t hash = hash_mix(1, stack->thread);
    for (size_t key = 0; key < TAG_KEYS; key++)
        hash = hash_mix(hash, stack->tags.of[key]);
    for (uint32_t i = 0; i < stack->depth; i++)
        hash = hash_mix(hash, stack->frames[i]);
    return hash;
}

#endif
