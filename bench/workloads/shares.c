/* shares KIND: first() has a third of the work of first() and second() together, in a rhythm that
 * is hard to sample. Or the time goes where gmon.out has no address for it. Prints the CPU seconds.
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000000000, MS = 1000000 };

/* A chain of multiplications takes the same time for each step, wherever the loop lies. */
#define WORK(steps)                                    \
    for (unsigned long x = 1, i = 0; i < (steps); i++) \
    __asm__ volatile("imul %0, %0" : "+r"(x))

__attribute__((noinline)) void first(unsigned long steps)
{
    WORK(steps);
}

__attribute__((noinline)) void second(unsigned long steps)
{
    WORK(2 * steps);
}

static long now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

static void rounds(int count, long period_ns, int sleeps, unsigned long steps)
{
    for (int round = 0; round < count; round++) {
        long next = (now() / period_ns + 1) * period_ns;
        if (sleeps)
            clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                            &(struct timespec){next / NS_PER_SECOND, next % NS_PER_SECOND}, NULL);
        while (now() < next)
            continue;
        first(steps);
        second(steps);
    }
}

static void paced(void)
{
    rounds(4000, MS, 1, 120000);
}

static void spinning(void)
{
    rounds(4000, MS, 0, 120000);
}

static void bursty(void)
{
    rounds(400, 20L * MS, 1, 300000);
}

static void *short_job(void *unused)
{
    first(800000);
    second(800000);
    return unused;
}

static void *small_job(void *unused)
{
    second(800000);
    first(800000);
    return unused;
}

static void in_threads(void *(*one)(void *), void *(*other)(void *))
{
    pthread_t threads[2];
    if (pthread_create(&threads[0], NULL, one, NULL) ||
        pthread_create(&threads[1], NULL, other, NULL))
        exit(1);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}

static void short_threads(void)
{
    for (int i = 0; i < 600; i++)
        in_threads(short_job, small_job);
}

static void *paced_job(void *unused)
{
    paced();
    return unused;
}

static void *busy_job(void *unused)
{
    rounds(2000, 1, 0, 300000);
    return unused;
}

static void threaded(void)
{
    in_threads(paced_job, busy_job);
}

static sem_t turns[2];

static void take_turns(int own)
{
    for (int i = 0; i < 100000; i++) {
        while (sem_wait(&turns[own]) != 0)
            continue;
        (own ? second : first)(1000);
        sem_post(&turns[!own]);
    }
}

static void *ping(void *unused)
{
    take_turns(0);
    return unused;
}

static void *pong(void *unused)
{
    take_turns(1);
    return unused;
}

static void handoff(void)
{
    sem_init(&turns[0], 0, 1);
    sem_init(&turns[1], 0, 0);
    in_threads(ping, pong);
}

static void library(void)
{
    static char block[16 << 20];
    static void *(*volatile fill)(void *, int, size_t) = memset;
    while (clock() < CLOCKS_PER_SEC)
        fill(block, 1, sizeof block);
}

static void kernel(void)
{
    enum { BYTES = 32 << 20 };
    while (clock() < CLOCKS_PER_SEC) {
        volatile char *memory =
            mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        for (long i = 0; i < BYTES; i += 4096)
            memory[i] = 1;
        munmap((void *)memory, BYTES);
    }
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } kinds[] = {{"paced", paced},
                 {"spinning", spinning},
                 {"bursty", bursty},
                 {"threaded", threaded},
                 {"short_threads", short_threads},
                 {"handoff", handoff},
                 {"library", library},
                 {"kernel", kernel}};
    for (size_t i = 0; count == 2 && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(words[1], kinds[i].name) == 0) {
            kinds[i].run();
            printf("%f\n", (double)clock() / CLOCKS_PER_SEC);
            return 0;
        }
    }
    return 2;
}
