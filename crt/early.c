/* Starts the runtime before other libraries' constructors, which run before a preloaded library's.
 * On most CPUs, each library's _init calls __gmon_start__ if anything defines it. In a program
 * linked with -pg, gcrt1.o defines it to the same effect, so libmcount.a leaves this file out. */
#include "crt/start.h"

#include <unistd.h>

EXPORT void __gmon_start__(void);

void __gmon_start__(void)
{
    if (environ) /* else the C library itself has yet to start */
        start_runtime();
}
