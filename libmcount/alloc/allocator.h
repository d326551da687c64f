/* The allocator behind our wrappers: the C library's, or another that comes before it.
 * Context: ordinary. */
#ifndef LIBMCOUNT_ALLOC_ALLOCATOR_H
#define LIBMCOUNT_ALLOC_ALLOCATOR_H

#include "libmcount/base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first four may be called at any time: until they are looked up, they do that first. */
struct allocator {
    void *(*malloc)(size_t size);
    void *(*calloc)(size_t count, size_t size);
    void *(*realloc)(void *block, size_t size);
    void (*free)(void *block);
};

INTERNAL struct allocator allocator;

/* Any other function of the allocator's. */
struct allocator_function {
    const char *name;
    void *address;
};

/* Declares `function` as the next definition of `symbol`, of the type of `ours`; or as NULL. */
#define ALLOCATOR_NEXT(function, ours, symbol)                                                 \
    __attribute__((section("allocator_functions"))) static struct allocator_function known = { \
        symbol, NULL};                                                                         \
    __typeof__(ours) *function = allocator_find(&known)

void *allocator_find(struct allocator_function *known);

/* Looks them all up now. Later it could wait for the loader's lock, or spoil a pending dlerror. */
void allocator_find_all(void);

/* The lookup may itself allocate. Such blocks are from here, and are never freed. */
INTERNAL char allocator_early_memory[16 << 10];

static inline bool allocator_is_early(const void *block)
{
    return (uintptr_t)block - (uintptr_t)allocator_early_memory < sizeof allocator_early_memory;
}

/* realloc, for such a block. */
void *allocator_move_early(void *block, size_t size);

#endif
