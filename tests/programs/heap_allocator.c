/* An allocator that hands out one array, and frees nothing. Its names may be given a PREFIX. Built
 * with WITH_MAIN, it is a program that uses it. */
#include "support.h"

#include <string.h>

#ifndef PREFIX
#define PREFIX
#endif
#define JOIN(a, b) a##b
#define PREFIXED(prefix, name) JOIN(prefix, name)
#define OWN(name) PREFIXED(PREFIX, name)

static _Alignas(64) char memory[1 << 22];
static size_t used;
long sized_frees;

INTACT void *OWN(malloc)(size_t size)
{
    size_t start = __atomic_fetch_add(&used, (size + 64) / 64 * 64, __ATOMIC_RELAXED);
    CHECK(start + size <= sizeof memory / 2);
    return memory + start;
}

void *OWN(calloc)(size_t count, size_t size)
{
    return OWN(malloc)(count * size);
}

void *OWN(realloc)(void *block, size_t size)
{
    void *moved = OWN(malloc)(size);
    return block ? memmove(moved, block, size) : moved;
}

void *OWN(aligned_alloc)(size_t alignment, size_t size)
{
    CHECK(alignment <= 64);
    return OWN(malloc)(size);
}

void OWN(free)(void *block)
{
    (void)block;
}

void OWN(free_sized)(void *block, size_t size)
{
    sized_frees += block && size == 100;
}

void OWN(free_aligned_sized)(void *block, size_t alignment, size_t size)
{
    sized_frees += block && alignment == 8 && size == 600;
}

#ifdef WITH_MAIN
int main(void)
{
    return !OWN(malloc)(1 << 20);
}
#endif
