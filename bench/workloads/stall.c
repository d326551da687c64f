/* stall SITES TARGETS SECONDS: calls the arcs of dispatch.c in turn, on the first core, and watches
 * the clock. Prints the median of each second's longest stall, and the longest of all, in µs. */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_SECONDS = 600 };

extern unsigned (*sites[])(unsigned, long);

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int count, char **words)
{
    static double longest[MOST_SECONDS];
    long seconds = count == 4 ? strtol(words[3], NULL, 10) : 0;
    if (seconds < 1 || seconds > MOST_SECONDS)
        return 2;
    long site_count = strtol(words[1], NULL, 10);
    long target_count = strtol(words[2], NULL, 10);
    cpu_set_t first;
    CPU_ZERO(&first);
    CPU_SET(0, &first);
    sched_setaffinity(0, sizeof first, &first);

    double start = now() + 1; /* by then the tables have grown */
    double before = now();
    for (long round = 0; before < start + (double)seconds; round++) {
        sites[round % site_count](1, target_count);
        double after = now();
        if (before >= start && after - before > longest[(long)(before - start)])
            longest[(long)(before - start)] = after - before;
        before = after;
    }
    qsort(longest, (size_t)seconds, sizeof *longest, compare);
    printf("%.0f, %.0f\n", longest[seconds / 2] * 1e6, longest[seconds - 1] * 1e6);
    return 0;
}
