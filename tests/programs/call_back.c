/* A library that calls whatever it is given, from the function NAME. */
#include "support.h"

#ifndef NAME
#define NAME inner
#endif

static INTACT void NAME(void (*function)(void))
{
    function();
    KEEP();
}

void call_back(void (*function)(void))
{
    NAME(function);
    KEEP();
}
