/* One thread keeps failing to open a library, which the loader then unloads, while another execs.
 */
#include "scenario.h"

#include <dlfcn.h>

static void *fail_to_open(void *unused)
{
    while (!dlopen("./unresolved.so", RTLD_NOW))
        continue;
    return unused;
}

SCENARIO(and_exec)
{
    start_thread(fail_to_open, NULL);
    REPEAT (200)
        execl("absent", "absent", NULL);
}
