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

static inline __attribute__((always_inline)) void spin(long milliseconds)
{
    while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000))
        for (int i = 0; i < 1000000; i++)
            sink++;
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
