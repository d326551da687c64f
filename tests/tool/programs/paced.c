/* Ways to use CPU time that the kernel's tick sees badly. */
#include "support.h"

#include <mcount.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The coarse clock moves on the tick. This runs for a moment after each, and sleeps over the next.
 */
static void between_ticks(void)
{
    struct timespec tick;
    CHECK(clock_getres(CLOCK_MONOTONIC_COARSE, &tick) == 0);
    while (thread_seconds() < 0.25) {
        double last = seconds_on(CLOCK_MONOTONIC_COARSE);
        while (seconds_on(CLOCK_MONOTONIC_COARSE) == last)
            usleep((useconds_t)(tick.tv_nsec / 8000));
        double end = seconds_on(CLOCK_MONOTONIC) + (double)tick.tv_nsec * 0.5e-9;
        while (seconds_on(CLOCK_MONOTONIC) < end)
            continue;
    }
}

static void afterwards(void)
{
    BURN(0.02);
}

/* One system call, which a signal does not interrupt. Prints its seconds. */
static void long_call(void)
{
    double start = thread_seconds();
    CHECK(mmap(NULL, 256 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE,
               -1, 0) != MAP_FAILED);
    printf("%f\n", thread_seconds() - start);
}

static void spin_through_ticks(void)
{
    for (volatile long i = 0; i < 50000000; i++)
        continue;
}

static void *rival(void *unused)
{
    for (;;)
        spin_through_ticks();
    return unused;
}

/* It never sleeps, but hands its CPU to the rival before each tick. Prints its seconds. */
static void yielding(void)
{
    double start = thread_seconds();
    while (thread_seconds() < start + 0.1) {
        double end = seconds_on(CLOCK_MONOTONIC) + 0.0007;
        while (seconds_on(CLOCK_MONOTONIC) < end)
            continue;
        sched_yield();
    }
    spin_through_ticks();
    printf("%f\n", thread_seconds() - start);
}

static void share_a_cpu(void)
{
    cpu_set_t one;
    pthread_t thread;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
    CHECK(pthread_create(&thread, NULL, rival, NULL) == 0);
    spin_through_ticks();
    yielding();
}

int main(int count, char **arguments)
{
    CHECK(count == 2);
    if (strcmp(arguments[1], "between_ticks") == 0) {
        between_ticks();
        afterwards();
    } else if (strcmp(arguments[1], "long_call") == 0) {
        long_call();
    } else if (strcmp(arguments[1], "share_a_cpu") == 0) {
        share_a_cpu();
    } else {
        if (strcmp(arguments[1], "pause") == 0)
            mcount_pause();
        BURN(0.3);
        mcount_resume();
        if (strcmp(arguments[1], "reset") == 0)
            mcount_reset();
        afterwards();
    }
    return 0;
}
