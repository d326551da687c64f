/* holders MICROSECONDS run|sleep SECONDS: three locks, each with a holder and two waiters. A holder
 * keeps its lock for that long, and then does the same without it. One more thread holds a lock
 * that nobody wants. Prints the nanoseconds that were measured around the waits for each lock. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LOCKS = 3, WAITERS = 2 };

static pthread_mutex_t lock_0, lock_1, lock_2, unwanted;
static pthread_mutex_t *const locks[] = {&lock_0, &lock_1, &lock_2, &unwanted};
static _Atomic long long waited[LOCKS];
static long long end;
static long microseconds;
static int sleeps;

static long long now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void pass_time(void)
{
    if (sleeps)
        usleep(microseconds);
    for (long long until = now() + microseconds * 1000; !sleeps && now() < until;)
        continue;
}

#define HOLDER(name, number)                 \
    static void name(void)                   \
    {                                        \
        pthread_mutex_lock(locks[number]);   \
        pass_time();                         \
        pthread_mutex_unlock(locks[number]); \
    }

HOLDER(holder_0, 0)
HOLDER(holder_1, 1)
HOLDER(holder_2, 2)
HOLDER(innocent_holder, 3)

/* The sleep leaves the other threads a CPU. */
static void innocent_work(void)
{
    pass_time();
    usleep(4 * microseconds);
}

static void *hold(void *number)
{
    static void (*const holders[])(void) = {holder_0, holder_1, holder_2, innocent_holder};
    while (now() < end) {
        holders[*(int *)number]();
        innocent_work();
    }
    return NULL;
}

static void *wait_for(void *number)
{
    for (unsigned seed = (unsigned)now(); now() < end;) {
        usleep(rand_r(&seed) % microseconds);
        long long began = now();
        pthread_mutex_lock(locks[*(int *)number]);
        pthread_mutex_unlock(locks[*(int *)number]);
        waited[*(int *)number] += now() - began;
    }
    return NULL;
}

int main(int count, char **arguments)
{
    static int numbers[] = {0, 1, 2, 3};
    pthread_t threads[LOCKS * (1 + WAITERS) + 1];
    microseconds = count == 4 ? strtol(arguments[1], NULL, 10) : 0;
    if (microseconds <= 0)
        return 2;
    sleeps = strcmp(arguments[2], "sleep") == 0;
    end = now() + strtol(arguments[3], NULL, 10) * 1000000000LL;
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++)
        if (pthread_create(&threads[i], NULL, i <= LOCKS ? hold : wait_for,
                           &numbers[i <= LOCKS ? i : i % LOCKS]) != 0)
            return 1;
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < LOCKS; i++)
        printf("%d %lld\n", i, waited[i]);
    return 0;
}
