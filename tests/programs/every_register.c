/* Calls every_register.S on each path of the hook. */
#include "scenario.h"

#include <dlfcn.h>

int changed_register(void);

static UNPROFILED void *miss_then_hit(void *function)
{
    REPEAT (3)
        CHECK(((int (*)(void))function)() == 0);
    return NULL;
}

SCENARIO(in_executable)
{
    miss_then_hit(changed_register);
    run_thread(miss_then_hit, changed_register);
}

SCENARIO(in_library)
{
    void *library = dlopen(arguments[0], RTLD_NOW);
    CHECK(library);
    miss_then_hit(dlsym(library, "changed_register"));
}
