/* dispatch SITES TARGETS CALLS [PATH]: each indirect call site reaches each target in turn, as in
 * an interpreter, until about CALLS calls are made. With PATH it then prints how long writing
 * takes. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* clang-format off */
#define TEN(make, n) make(n##0) make(n##1) make(n##2) make(n##3) make(n##4) \
                     make(n##5) make(n##6) make(n##7) make(n##8) make(n##9)
#define HUNDRED(make, n) TEN(make, n##0) TEN(make, n##1) TEN(make, n##2) TEN(make, n##3) \
    TEN(make, n##4) TEN(make, n##5) TEN(make, n##6) TEN(make, n##7) TEN(make, n##8) TEN(make, n##9)
#define THOUSAND(make) HUNDRED(make, 10) HUNDRED(make, 11) HUNDRED(make, 12) HUNDRED(make, 13) \
    HUNDRED(make, 14) HUNDRED(make, 15) HUNDRED(make, 16) HUNDRED(make, 17) HUNDRED(make, 18) \
    HUNDRED(make, 19)

#define TARGET(n) unsigned target##n(unsigned value) { return value * 5 + (n); }
#define SITE(n) unsigned site##n(unsigned value, long count) \
    { for (long i = 0; i < count; i++) value = targets[i](value); return value; }
#define TARGET_NAME(n) target##n,
#define SITE_NAME(n) site##n,

THOUSAND(TARGET)
unsigned (*targets[])(unsigned) = {THOUSAND(TARGET_NAME)};
THOUSAND(SITE)
unsigned (*sites[])(unsigned, long) = {THOUSAND(SITE_NAME)};
/* clang-format on */

int mcount_dump(const char *path) __attribute__((weak));

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(int count, char **words)
{
    if (count < 4)
        return 2;
    long site_count = strtol(words[1], NULL, 10);
    long target_count = strtol(words[2], NULL, 10);
    volatile unsigned value = 1;
    for (long round = strtol(words[3], NULL, 10) / target_count; round > 0; round--)
        value = sites[round % site_count](value, target_count);
    if (words[4]) {
        double before = now();
        if (mcount_dump(words[4]) != 0)
            return 1;
        printf("%.2f\n", now() - before);
    }
    return 0;
}
