/* Libraries' constructors come before those of a preloaded one. But on most CPUs each library first
 * calls this name, if anything defines it. In a program linked with -pg, gcrt1.o does, and so
 * starts the runtime as early. libmcount.a does without this file, which would collide with that.
 */
#include "crt/start.h"

#include <unistd.h>

EXPORT void __gmon_start__(void);

void __gmon_start__(void)
{
    if (environ) /* else the C library itself has yet to start */
        start_runtime();
}
