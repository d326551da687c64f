/* reload ARCS CYCLES: a host with so many arcs of its own, which opens, uses and closes a small
 * plugin again and again. Prints the microseconds of CPU time for each cycle. The plugin is this
 * file again. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define TEN(make, n)                                                                        \
    make(n##0) make(n##1) make(n##2) make(n##3) make(n##4) make(n##5) make(n##6) make(n##7) \
        make(n##8) make(n##9)
#define HUNDRED(make, n)                                                            \
    TEN(make, n##0)                                                                 \
    TEN(make, n##1) TEN(make, n##2) TEN(make, n##3) TEN(make, n##4) TEN(make, n##5) \
        TEN(make, n##6) TEN(make, n##7) TEN(make, n##8) TEN(make, n##9)
#define MANY(make) HUNDRED(make, 1) HUNDRED(make, 2) HUNDRED(make, 3) HUNDRED(make, 4)

#define TARGET(n)                \
    static void target_##n(void) \
    {                            \
        __asm__ volatile("");    \
    }
#define NAME(n) target_##n,
#define CALL(n)                                  \
    for (long i = 0; i < 400 && arcs-- > 0; i++) \
        targets[i]();

MANY(TARGET)
static void (*const volatile targets[])(void) = {MANY(NAME)};

void make_arcs(long arcs)
{
    MANY(CALL)
}

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    long cycles = strtol(words[2], NULL, 10);
    make_arcs(strtol(words[1], NULL, 10));
    clock_t start = clock();
    for (long i = 0; i < cycles; i++) {
        void *plugin = dlopen("./plugin.so", RTLD_NOW);
        if (!plugin)
            abort();
        ((void (*)(long))dlsym(plugin, "make_arcs"))(100);
        dlclose(plugin);
    }
    printf("%.0f\n", (double)(clock() - start) / (double)cycles);
    return 0;
}
