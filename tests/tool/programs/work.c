/* work [CALLS [MILLISECONDS]]: main calls middle once, which calls leaf CALLS times; then main
 * spends that much CPU time in spin, which is inlined into burn. */
#include <stdlib.h>
#include <time.h>

#define EMITTED __attribute__((noinline))

static volatile long sink;

EMITTED void leaf(void)
{
    sink++;
}

EMITTED void middle(long calls)
{
    for (long i = 0; i < calls; i++)
        leaf();
    sink++;
}

/* On a busy machine, a thread that often reads its CPU time can dodge tick after tick. So this
 * reads it only when the wall clock says that the time may be up. */
static inline __attribute__((always_inline)) void spin(long milliseconds)
{
    clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000);
    for (clock_t left; (left = end - clock()) > 0;) {
        struct timespec start, now;
        clock_gettime(CLOCK_MONOTONIC, &start);
        do {
            for (int i = 0; i < 1000000; i++)
                sink++;
            clock_gettime(CLOCK_MONOTONIC, &now);
        } while ((now.tv_sec - start.tv_sec) * 1000000 + (now.tv_nsec - start.tv_nsec) / 1000 <
                 left);
    }
}

EMITTED void burn(long milliseconds)
{
    spin(milliseconds); /* the call of spin */
    sink++;
}

EMITTED __attribute__((no_instrument_function)) void uncounted(void)
{
    sink++;
}

int main(int count, char **words)
{
    middle(count > 1 ? strtol(words[1], NULL, 10) : 1);
    burn(count > 2 ? strtol(words[2], NULL, 10) : 0);
    uncounted();
    return 0;
}
