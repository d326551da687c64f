/* One thread's time off the CPU. Its clocks give the total exactly. Looks at random moments decide
 * which waits get it.
 *
 * A look that finds the thread waiting gives that wait all the time since the last look, whatever
 * the thread did in it. Giving it only the waiting since then would favour a wait that follows
 * another. The difference between the true total and what the looks have given is the balance, and
 * each look corrects a small part of it. Context: anywhere, one thread at a time. */
#ifndef LIBMCOUNT_TABLE_WAIT_ACCOUNT_H
#define LIBMCOUNT_TABLE_WAIT_ACCOUNT_H

#include <stdbool.h>
#include <stdint.h>

struct wait_account {
    uint64_t clock_ns, cpu_ns; /* at the last reading */
    uint64_t unseen_ns;        /* recorded since the last look */
    uint64_t pending_ns;       /* the weight of the last wait that was seen */
    int64_t balance_ns;
    int64_t given_ns; /* to all waits so far */
    bool is_waiting;  /* the thread has not run since that wait was seen */
};

/* Takes a reading. `counts` says whether the time since the last one was recorded. */
static inline void wait_account_read(struct wait_account *account, uint64_t clock_ns,
                                     uint64_t cpu_ns, bool counts)
{
    uint64_t elapsed = clock_ns - account->clock_ns, ran = cpu_ns - account->cpu_ns;
    account->is_waiting &= ran == 0;
    if (counts && account->is_waiting) {
        account->pending_ns += elapsed;
        account->given_ns += (int64_t)elapsed;
    } else if (counts) {
        account->unseen_ns += elapsed;
        account->balance_ns += (int64_t)(elapsed - ran);
    }
    account->clock_ns = clock_ns;
    account->cpu_ns = cpu_ns;
}

/* Moves time from the balance to the last wait, or back as far as that has any. */
static inline void wait_account_assign(struct wait_account *account, int64_t ns)
{
    ns = ns > -(int64_t)account->pending_ns ? ns : -(int64_t)account->pending_ns;
    account->pending_ns += (uint64_t)ns;
    account->given_ns += ns;
    account->balance_ns -= ns;
}

/* A look has found a new wait. The caller has taken `pending_ns`. Chance makes the balance stray by
 * no more than `slack_ns`. */
static inline void wait_account_begin_wait(struct wait_account *account, int64_t slack_ns)
{
    enum { LOOKS_TO_SETTLE = 16 };
    int64_t unseen = (int64_t)account->unseen_ns;
    int64_t weight = unseen + (account->balance_ns - unseen / 2) / LOOKS_TO_SETTLE;
    int64_t most = account->balance_ns + slack_ns;
    wait_account_assign(account, weight < most ? weight : most);
    account->is_waiting = true;
}

/* Takes out the balance beyond `slack_ns`, which no look will explain. */
static inline uint64_t wait_account_take_excess(struct wait_account *account, int64_t slack_ns)
{
    int64_t surplus = account->balance_ns > slack_ns ? account->balance_ns - slack_ns : 0;
    account->balance_ns -= surplus;
    return (uint64_t)surplus;
}

#endif
