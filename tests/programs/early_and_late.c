/* Profiled code before main and after it, down to IFUNC resolvers and the last destructor. */
#include "support.h"

#define FUNCTION(name) \
    void name(void)    \
    {                  \
        KEEP();        \
    }

FUNCTION(from_resolver)
FUNCTION(from_constructor)
FUNCTION(from_atexit)
FUNCTION(from_destructor)

#if defined(__GLIBC__) && !defined(__riscv)
static int chosen(void)
{
    return 0;
}

__attribute__((used)) int (*resolve(void))(void)
{
    from_resolver();
    return chosen;
}

static int indirect(void) __attribute__((ifunc("resolve")));
#else
static int indirect(void)
{
    from_resolver();
    return 0;
}
#endif

void handler(void)
{
    from_atexit();
}

__attribute__((constructor(101))) void first(void)
{
    from_constructor();
    CHECK(atexit(handler) == 0);
}

__attribute__((destructor(101))) void last(void)
{
    from_destructor();
}

int main(void)
{
    return indirect();
}
