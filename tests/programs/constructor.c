/* A library without -pg that works before the program begins. */
#include "support.h"

static void *volatile kept;

static __attribute__((constructor)) void construct(void)
{
    kept = malloc(12345);
    BURN(0.2);
}
