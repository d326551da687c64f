/* A server for `mcount top` to watch. It prints its pid, and ends when there is a file "stop".
 *
 * In each round, `heavy` takes most of the CPU time, with `spin` inlined into it. `tiny` gets 300
 * calls from `often` and 100 from `seldom`, `grow` allocates and `rest` waits. While there is a
 * file "idle", it only waits. Its argument, if any, is a label around `heavy`. */
#include "support.h"

#include <mcount.h>
#include <unistd.h>

enum { BLOCK = 1 << 20 };

INTACT void tiny(void)
{
    KEEP();
}

INTACT void often(void)
{
    REPEAT (300)
        tiny();
}

INTACT void seldom(void)
{
    REPEAT (100)
        tiny();
}

static inline __attribute__((always_inline)) void spin(void)
{
    BURN(0.002);
}

INTACT void heavy(void)
{
    BURN(0.006);
    spin();
}

INTACT void grow(void)
{
    static void *volatile block;
    free(block);
    block = malloc(BLOCK);
}

INTACT void rest(void)
{
    usleep(7000);
    KEEP();
}

int main(int count, char **arguments)
{
    printf("%d\n", getpid());
    fflush(stdout);
    /* The limit is for a test that was killed. */
    for (time_t end = time(NULL) + 300; access("stop", F_OK) != 0 && time(NULL) < end;) {
        if (access("idle", F_OK) == 0) {
            usleep(200000);
            continue;
        }
        if (count > 1)
            MCOUNT_LABEL_PUSH(arguments[1]);
        heavy();
        if (count > 1)
            MCOUNT_LABEL_POP();
        often();
        seldom();
        grow();
        rest();
    }
    return 0;
}
