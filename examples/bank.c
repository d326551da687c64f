/* Four tellers share one lock, and one of their steps sleeps while it holds it. A profile of CPU
 * time shows only `verify`. A profile of waits shows the queue, and what it is waiting for:
 *
 *   cc -O2 -g -pthread bank.c -o bank
 *   mcount run --wall -- ./bank
 *   mcount report --sample wall --tree --thread teller
 *
 * With `./bank fixed` the lock is given up before the slow step. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#define STEP static __attribute__((noinline))

enum { TELLERS = 4, PAYMENTS = 100, SPARE_THREADS = 8 };

static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER;
static long balance, receipts;
static bool is_fixed;

STEP long verify(long amount)
{
    for (volatile int round = 0; round < 400000; round = round + 1)
        continue;
    return amount;
}

/* Stands for a disk, or another server. */
STEP void send_receipt(void)
{
    usleep(3000);
    __atomic_fetch_add(&receipts, 1, __ATOMIC_RELAXED);
}

STEP void book(long amount)
{
    pthread_mutex_lock(&ledger);
    balance += amount;
    if (!is_fixed)
        send_receipt();
    pthread_mutex_unlock(&ledger);
    if (is_fixed)
        send_receipt();
}

static void *teller(void *unused)
{
    pthread_setname_np(pthread_self(), "teller");
    for (int i = 0; i < PAYMENTS; i++)
        book(verify(i));
    return unused;
}

/* As in a pool that has nothing to do. */
static void *spare(void *unused)
{
    pthread_setname_np(pthread_self(), "spare");
    pause();
    return unused;
}

int main(int count, char **arguments)
{
    (void)arguments;
    is_fixed = count > 1;
    pthread_t threads[SPARE_THREADS + TELLERS];
    for (int i = 0; i < SPARE_THREADS + TELLERS; i++)
        if (pthread_create(&threads[i], NULL, i < SPARE_THREADS ? spare : teller, NULL) != 0)
            return 1;
    for (int i = 0; i < TELLERS; i++)
        pthread_join(threads[SPARE_THREADS + i], NULL);
    printf("balance %ld, %ld receipts\n", balance, receipts);
    return 0;
}
