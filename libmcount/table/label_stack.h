/* The labels, or the buckets, that one thread is inside. Only that thread and its signal handlers
 * use them. Names are copied, so the program may reuse its strings. Context: anywhere. */
#ifndef LIBMCOUNT_TABLE_LABEL_STACK_H
#define LIBMCOUNT_TABLE_LABEL_STACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LABEL_NAME_BYTES = 120 };

/* The call of a function that pushed a label: where its frame ends, and where it returns to. */
struct pusher {
    uintptr_t frame, caller;
};

struct label {
    uintptr_t site; /* the return address of the push; 0 while the rest is being written */
    struct pusher pusher;
    uintptr_t floor; /* see record/backtrace.c */
    uint8_t skip;    /* the name starts this far into the words */
    bool is_scoped;  /* it cannot outlive its pusher */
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
__attribute__((no_sanitize_address)) static inline void label_set_name(struct label *label,
                                                                       const char *name)
{
    typedef uint64_t __attribute__((may_alias)) word;
    const uint64_t ones = UINT64_MAX / 0xff;
    unsigned skip = (uintptr_t)name % sizeof(word);
    const word *from = (const word *)((uintptr_t)name - skip);
    uint64_t next = *from | ((UINT64_C(1) << 8 * skip) - 1);
    label->skip = (uint8_t)skip;
    for (size_t i = 0;; next = from[++i]) {
        label->words[i] = next;
        if (((next - ones) & ~next & ones << 7) || i == LABEL_NAME_BYTES / sizeof(word))
            break;
    }
}

/* It may not be terminated, but has at least LABEL_NAME_BYTES + 1 bytes. */
static inline const char *label_name(const struct label *label)
{
    return (const char *)label->words + label->skip;
}

/* The slot is taken before it is filled, in case a signal handler pushes too. */
static inline void label_stack_push(struct label_stack *stack, const char *name,
                                    struct pusher pusher, uintptr_t site, bool is_scoped)
{
    size_t depth = stack->depth;
    if (depth >= stack->capacity) {
        stack->depth = depth + 1;
        return;
    }
    struct label *label = &stack->labels[depth];
    label->site = 0;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    stack->depth = depth + 1;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    label->pusher = pusher;
    label->floor = pusher.frame;
    label->is_scoped = is_scoped;
    label_set_name(label, name ? name : "");
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    label->site = site;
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

/* The innermost label, or NULL if there is none or it did not fit. */
static inline const struct label *label_stack_top(const struct label_stack *stack)
{
    size_t top = stack->depth - 1;
    return top < stack->capacity ? &stack->labels[top] : NULL;
}

#endif
