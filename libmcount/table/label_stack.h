/* The labels, or the buckets, that one thread is inside. Only that thread and its signal handlers
 * use them. Names are copied, so the program may reuse its strings. Context: anywhere. */
#ifndef LIBMCOUNT_TABLE_LABEL_STACK_H
#define LIBMCOUNT_TABLE_LABEL_STACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LABEL_NAME_BYTES = 200 };

/* A frame further than this from a label is taken to be on another stack. */
enum { LABEL_SAME_STACK_BYTES = 128 << 10 };

/* The call of a function that pushed a label: where its frame ends, and where it returns to. */
struct pusher {
    uintptr_t frame, caller;
};

enum label_kind { LABEL_PLAIN, LABEL_SCOPED /* it cannot outlive its pusher */ };

/* Its size is a power of two, which saves instructions. */
struct label {
    _Alignas(256) uintptr_t site; /* the return address of the push; 0 while it is being written */
    struct pusher pusher;
    uint32_t kind;
    uint32_t rise;    /* see stack/backtrace.c */
    const char *name; /* it may not be terminated within LABEL_NAME_BYTES + 1 bytes */
    uint64_t words[LABEL_NAME_BYTES / sizeof(uint64_t) + 1];
};

/* The depth goes on counting past the capacity, so that pops still match their pushes. */
struct label_stack {
    struct label *labels;
    size_t capacity;
    volatile size_t depth;
};

/* Copies whole aligned words, which cannot cross into another page, until one has the terminator.
 * All of our CPUs are little-endian. */
__attribute__((no_sanitize_address)) static inline const char *label_copy(struct label *label,
                                                                          const char *name)
{
    typedef uint64_t __attribute__((may_alias)) word;
    const uint64_t ones = UINT64_MAX / 0xff;
    unsigned skip = (uintptr_t)name % sizeof(word);
    const word *from = (const word *)((uintptr_t)name - skip);
    uint64_t next = *from | ((UINT64_C(1) << 8 * skip) - 1);
    for (size_t i = 0;; next = from[++i]) {
        label->words[i] = next;
        if (((next - ones) & ~next & ones << 7) || i == LABEL_NAME_BYTES / sizeof(word))
            return (const char *)label->words + skip;
    }
}

/* Pushing takes two steps. The slot is taken before it is filled, in case a signal handler pushes
 * too. `depth` is the stack's, and less than the capacity. */
static inline struct label *label_stack_begin_push(struct label_stack *stack, size_t depth,
                                                   struct pusher pusher, enum label_kind kind)
{
    struct label *label = &stack->labels[depth];
    label->site = 0;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    stack->depth = depth + 1;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    label->pusher = pusher;
    label->kind = kind;
    label->rise = 0;
    return label;
}

/* `name` must last: it is from label_copy, or a constant. */
static inline void label_end_push(struct label *label, const char *name, uintptr_t site)
{
    label->name = name;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    label->site = site;
}

/* Both steps, at any depth. `name` may be NULL. */
static inline void label_stack_push(struct label_stack *stack, const char *name,
                                    struct pusher pusher, uintptr_t site, enum label_kind kind)
{
    size_t depth = stack->depth;
    if (depth >= stack->capacity) {
        stack->depth = depth + 1;
        return;
    }
    struct label *label = label_stack_begin_push(stack, depth, pusher, kind);
    label_end_push(label, name ? label_copy(label, name) : "", site);
}

static inline void label_stack_pop(struct label_stack *stack)
{
    size_t depth = stack->depth;
    if (depth > 0)
        stack->depth = depth - 1;
}

/* Pops all that were pushed since the depth was this. */
static inline void label_stack_cut(struct label_stack *stack, size_t depth)
{
    if (depth < stack->depth)
        stack->depth = depth;
}

#endif
