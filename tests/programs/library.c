/* A profiled library. -DVARIANT=N changes its build id and its answer, but not its layout. */
#include "support.h"

#include <mcount.h>

#ifdef WITH_GRID
#include "grid.h"
#endif

#ifndef VARIANT
#define VARIANT 1
#endif

static INTACT void library_leaf(void)
{
    KEEP();
}

int library_work(long calls, void (*callback)(void))
{
    REPEAT (calls)
        library_leaf();
#ifdef WITH_GRID
    call_grid(0, 2);
#endif
    if (callback)
        callback();
    return VARIANT;
}

void library_burn(double seconds)
{
    BURN(seconds);
}

#ifdef WITH_DUMP
int library_dump(const char *path)
{
    return mcount_dump(path);
}
#endif

static __attribute__((constructor)) void library_constructor(void)
{
    KEEP();
}

#ifndef WITHOUT_DESTRUCTOR
static __attribute__((destructor(101))) void library_destructor(void)
{
    KEEP();
}
#endif
