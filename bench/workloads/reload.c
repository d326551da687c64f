/* reload ARCS CYCLES: a host with so many arcs of its own, which opens, uses and closes a small
 * plugin again and again. Prints the microseconds of CPU time for each cycle. The plugin is this
 * file again. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* clang-format off */
#define FIVE(make, n) make(n##0) make(n##1) make(n##2) make(n##3) make(n##4)
#define TWENTY(make, n) FIVE(make, n##0) FIVE(make, n##1) FIVE(make, n##2) FIVE(make, n##3)
#define EIGHTY(make, n) TWENTY(make, n##0) TWENTY(make, n##1) TWENTY(make, n##2) TWENTY(make, n##3)
#define MANY(make) EIGHTY(make, 0) EIGHTY(make, 1) EIGHTY(make, 2) EIGHTY(make, 3) EIGHTY(make, 4)

#define TARGET(n) static void target_##n(void) { __asm__ volatile(""); }
#define NAME(n) target_##n,
#define CALL(n) for (long i = 0; i < 400 && arcs-- > 0; i++) targets[i]();

MANY(TARGET)
static void (*const volatile targets[])(void) = {MANY(NAME)};
/* clang-format on */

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
