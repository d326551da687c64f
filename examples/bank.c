/* Four tellers share one lock with an auditor, who sometimes holds it for a long time. Most
 * payments are quick, and a few are slow. docs/waits.md goes from those to the line that causes
 * them:
 *
 *   cc -O2 -g -pthread bank.c -lmcount -o bank
 *   mcount run --wall --timeline -- ./bank
 *   mcount report --by span
 *
 * With `./bank fixed` the lock is given up before the slow step. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <mcount.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#define STEP static __attribute__((noinline))

enum { TELLERS = 4, PAYMENTS = 200, AUDITS = 4, SPARE_THREADS = 8 };

static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER;
static long balance, pages;
static bool is_fixed;

STEP long verify(long amount)
{
    for (volatile int round = 0; round < 200000; round = round + 1)
        continue;
    return amount;
}

STEP void book(long amount)
{
    pthread_mutex_lock(&ledger);
    balance += amount;
    pthread_mutex_unlock(&ledger);
}

/* Stands for a disk, or another server. */
STEP void print_statements(void)
{
    usleep(100000);
    pages++;
}

STEP void audit(void)
{
    pthread_mutex_lock(&ledger);
    if (!is_fixed)
        print_statements();
    pthread_mutex_unlock(&ledger);
    if (is_fixed)
        print_statements();
}

static void *teller(void *unused)
{
    pthread_setname_np(pthread_self(), "teller");
    for (int i = 0; i < PAYMENTS; i++) {
        usleep(4000); /* for the next customer */
        MCOUNT_SPAN_BEGIN("payment", "");
        book(verify(i));
        MCOUNT_SPAN_END();
    }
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
    for (int i = 0; i < AUDITS; i++) {
        usleep(150000);
        audit();
    }
    for (int i = 0; i < TELLERS; i++)
        pthread_join(threads[SPARE_THREADS + i], NULL);
    printf("balance %ld, %ld pages\n", balance, pages);
    return 0;
}
