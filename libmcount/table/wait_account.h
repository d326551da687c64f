/* One thread's time off the CPU. Its clocks give the total exactly, and looks at random moments say
 * whose it is.
 *
 * A look that finds the thread waiting stands for all the time since the last look, whatever the
 * thread did in it. That is fair to short waits: giving each look just the waiting that led up to
 * it would favour a wait that follows another. What the looks have given too little or too much is
 * a balance, of which each settles a small part. Context: anywhere, one thread at a time. */
#ifndef LIBMCOUNT_TABLE_WAIT_ACCOUNT_H
#define LIBMCOUNT_TABLE_WAIT_ACCOUNT_H

#include <stdbool.h>
#include <stdint.h>

struct wait_account {
    uint64_t clock_ns, cpu_ns; /* at the last reading */
    uint64_t unseen_ns;        /* recorded since the last look */
    uint64_t pending_ns;       /* the weight of the last wait that was seen */
    int64_t owed_ns;           /* the balance */
    bool is_waiting;           /* the thread has not run since that wait was seen */
};

/* Takes a reading. `counts` says whether the time since the last one was recorded. */
static inline void wait_account_read(struct wait_account *account, uint64_t clock_ns,
                                     uint64_t cpu_ns, bool counts)
{
    uint64_t elapsed = clock_ns - account->clock_ns, ran = cpu_ns - account->cpu_ns;
    account->is_waiting &= ran == 0;
    if (counts && account->is_waiting) {
        account->pending_ns += elapsed;
    } else if (counts) {
        account->unseen_ns += elapsed;
        account->owed_ns += (int64_t)(elapsed - ran);
    }
    account->clock_ns = clock_ns;
    account->cpu_ns = cpu_ns;
}

/* Moves time from the balance to the last wait, or back as far as that has any. */
static inline void wait_account_pay(struct wait_account *account, int64_t ns)
{
    ns = ns > -(int64_t)account->pending_ns ? ns : -(int64_t)account->pending_ns;
    account->pending_ns += (uint64_t)ns;
    account->owed_ns -= ns;
}

/* A look has found a new wait. The caller has taken `pending_ns`. Chance makes the balance stray by
 * no more than `slack_ns`. */
static inline void wait_account_begin_wait(struct wait_account *account, int64_t slack_ns)
{
    enum { LOOKS_TO_SETTLE = 16 };
    int64_t unseen = (int64_t)account->unseen_ns;
    int64_t weight = unseen + (account->owed_ns - unseen / 2) / LOOKS_TO_SETTLE;
    int64_t most = account->owed_ns + slack_ns;
    wait_account_pay(account, weight < most ? weight : most);
    account->is_waiting = true;
}

/* Takes out what is owed beyond `slack_ns`: time that no look will explain. */
static inline uint64_t wait_account_take_excess(struct wait_account *account, int64_t slack_ns)
{
    int64_t surplus = account->owed_ns > slack_ns ? account->owed_ns - slack_ns : 0;
    account->owed_ns -= surplus;
    return (uint64_t)surplus;
}

#endif
