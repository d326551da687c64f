/* The malloc family. What is not sampled goes on to the allocator by a jump. */
#include "libmcount/alloc/allocator.h"
#include "libmcount/alloc/log.h"
#include "libmcount/alloc/release.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

void *pvalloc(size_t size);

static __attribute__((noinline)) void *weigh_malloc(size_t size)
{
    return log_weigh(allocator.malloc(size), size);
}

EXPORT void *malloc(size_t size)
{
    return log_passes(size) ? allocator.malloc(size) : weigh_malloc(size);
}

EXPORT void *calloc(size_t count, size_t size)
{
    size_t before = log_progress();
    void *block = allocator.calloc(count, size);
    return log_allocated(block, count * size, before);
}

static __attribute__((noinline)) void free_rare(void *block)
{
    struct heap_receipt receipt;
    if (allocator_is_early(block))
        return;
    log_release(block, &receipt);
    allocator.free(block);
}

EXPORT void free(void *block)
{
    if (log_may_hold(block) || allocator_is_early(block))
        free_rare(block);
    else
        allocator.free(block);
}

/* C23's forms, and those of jemalloc's that programs use on blocks from malloc. */
RELEASE(free_with_size, "free_sized", (void *block, size_t size), (block, size))
RELEASE(free_with_alignment, "free_aligned_sized", (void *block, size_t alignment, size_t size),
        (block, alignment, size))
RELEASE(free_with_flags, "dallocx", (void *block, int flags), (block, flags))
RELEASE(free_with_size_and_flags, "sdallocx", (void *block, size_t size, int flags),
        (block, size, flags))

static __attribute__((noinline)) void *realloc_with_care(void *block, size_t size)
{
    if (allocator_is_early(block))
        return allocator_move_early(block, size);
    struct heap_receipt receipt;
    bool was_sampled = log_may_hold(block) && log_release(block, &receipt);
    size_t before = log_progress();
    void *moved = allocator.realloc(block, size);
    if (!moved && size > 0 && was_sampled)
        log_keep(&receipt);
    return log_allocated(moved, size, before);
}

/* It counts as a release, and as an allocation of the whole new size. Interpreters use it for all
 * their blocks, so it too has a short way. */
EXPORT void *realloc(void *block, size_t size)
{
    if (log_realloc_is_plain && !log_may_hold(block) && !allocator_is_early(block) &&
        log_passes(size))
        return allocator.realloc(block, size);
    return realloc_with_care(block, size);
}

/* As in glibc, by way of realloc's public name, which the program may have taken for itself. */
EXPORT void *reallocarray(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes))
        return realloc(block, bytes);
    errno = ENOMEM;
    return NULL;
}

EXPORT int posix_memalign(void **block, size_t alignment, size_t size)
{
    ALLOCATOR_NEXT(function, posix_memalign, "posix_memalign");
    size_t before = log_progress();
    int error = function ? function(block, alignment, size) : ENOMEM;
    if (!error)
        log_allocated(*block, size, before);
    return error;
}

#define ALIGNED_FORM(name, parameters, arguments)           \
    EXPORT void *name parameters                            \
    {                                                       \
        ALLOCATOR_NEXT(function, name, #name);              \
        size_t before = log_progress();                     \
        void *block = function ? function arguments : NULL; \
        return log_allocated(block, size, before);          \
    }

ALIGNED_FORM(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
ALIGNED_FORM(memalign, (size_t alignment, size_t size), (alignment, size))
ALIGNED_FORM(valloc, (size_t size), (size))
ALIGNED_FORM(pvalloc, (size_t size), (size))
