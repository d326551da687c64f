/* A count that owes nothing to any profiler: bench/compare puts a locked increment of it before
 * each call of the hook. This library is finalised after all that need it. */
#include <stdio.h>

unsigned long true_count;

static __attribute__((destructor)) void write_count(void)
{
    FILE *file = fopen("../true-count", "w");
    if (file) {
        fprintf(file, "%lu\n", true_count);
        fclose(file);
    }
}
