/* waits BUSY IDLE SECONDS: busy threads work, sleep and queue for a lock, and idle ones only wait.
 * Prints the seconds that were measured around each kind of wait. */
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic long long nanoseconds[3];
static long long end;

static long long now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void short_sleep(void)
{
    usleep(1000);
}

static void long_poll(void)
{
    poll(NULL, 0, 9);
}

static void on_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void measure(int which, void (*wait)(void))
{
    long long began = now();
    wait();
    nanoseconds[which] += now() - began;
}

static void *busy(void *unused)
{
    while (now() < end) {
        for (volatile int i = 0; i < 20000; i = i + 1)
            continue;
        measure(0, long_poll);
        measure(1, on_lock);
        measure(2, short_sleep);
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static void *idle(void *unused)
{
    pause();
    return unused;
}

int main(int count, char **arguments)
{
    pthread_t threads[64];
    long busy_count = count == 4 ? strtol(arguments[1], NULL, 10) : -1;
    if (busy_count < 0 || busy_count > 64)
        return 2;
    for (long i = strtol(arguments[2], NULL, 10); i > 0; i--)
        if (pthread_create(threads, NULL, idle, NULL) != 0)
            return 1;
    end = now() + strtol(arguments[3], NULL, 10) * 1000000000LL;
    for (long i = 0; i < busy_count; i++)
        if (pthread_create(&threads[i], NULL, busy, NULL) != 0)
            return 1;
    for (long i = 0; i < busy_count; i++)
        pthread_join(threads[i], NULL);
    printf("long_poll %lld\non_lock %lld\nshort_sleep %lld\n", nanoseconds[0], nanoseconds[1],
           nanoseconds[2]);
    return 0;
}
