/* A library that calls whatever it is given. */
#include "support.h"

__attribute__((aligned(128))) void call_back(void (*function)(void))
{
    function();
    KEEP();
}
