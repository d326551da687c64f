// A plugin with its own operators new and delete, whose blocks begin with a mark. MARK tells two
// such plugins apart. Each operator stops the program if it is given another's block.
#include "support.h"

#include <new>

#ifndef MARK
#define MARK 1
#endif

enum { HEADER_BYTES = 16 };

static int made, destroyed;

static inline __attribute__((always_inline)) void *allocate(size_t size)
{
    char *start = static_cast<char *>(malloc(HEADER_BYTES + size));
    CHECK(start);
    *start = MARK;
    made++;
    return start + HEADER_BYTES;
}

INTACT void *operator new(size_t size)
{
    return allocate(size);
}

INTACT void operator delete(void *block) noexcept
{
    char *start = static_cast<char *>(block) - HEADER_BYTES;
    CHECK(*start == MARK);
    destroyed++;
    free(start);
}

INTACT void operator delete(void *block, size_t) noexcept
{
    operator delete(block);
}

// As if the compiler had inlined operator new.
extern "C" void *make_inline()
{
    return allocate(100);
}

extern "C" void *make()
{
    return operator new(200);
}

// This is a jump, so the caller of operator delete is the host.
extern "C" void destroy(void *block)
{
    operator delete(block);
}

extern "C" void print_counts()
{
    printf("%d %d\n", made, destroyed);
}
