/* A library for binding.c. */
#include "support.h"

#include <signal.h>
#include <unistd.h>

void (*plugin_ways_out[])(int) = {exit, _exit, NULL};

static __attribute__((constructor)) void take_address(void)
{
    void (*volatile way_out)(int) = _exit;
    plugin_ways_out[2] = way_out;
}

static INTACT void plugin_leaf(void)
{
    KEEP();
}

void plugin_takes_over(void)
{
    CHECK(signal(SIGPROF, SIG_DFL) == SIG_DFL && signal(SIGURG, SIG_DFL) == SIG_DFL);
    BURN(0.4);
    _exit(0);
}

/* Allocates three blocks, and frees two. */
void plugin_work(void)
{
    static void *block;
    REPEAT (1000)
        plugin_leaf();
    REPEAT (3) {
        free(block);
        block = malloc(1000);
    }
}
