#include "crt/rights.h"

#include "crt/libc.h"
#include "libmcount/base/event.h"
#include "libmcount/base/mask.h"
#include "libmcount/thread/thread.h"
#include "libmcount/thread/timer.h"

#include <sys/prctl.h>

/* glibc sends it to every other thread, waits until each has made the call, and then makes its own.
 * Its handler ignores the signal unless it comes from tgkill, so we can use it too. */
enum { ID_SIGNAL = 33 };

/* CAP_SETGID and CAP_SETUID, and SECBIT_KEEP_CAPS. musl comes without the kernel's headers. */
enum { ID_CAPABILITIES = 1 << 6 | 1 << 7, KEEPS_CAPABILITIES = 1 << 4 };
enum { CAPABILITIES_VERSION = 0x20080522 };

#define PATIENCE_NS NS_PER_SECOND
#define REVIEW_NS (250 * NS_PER_MS)

struct capabilities {
    uint32_t effective, permitted, inheritable;
};

struct rights {
    struct capabilities low, high; /* 32 in each */
    long securebits;
    uint32_t real_user, effective_user, saved_user;
};

static void (*libc_handler)(int, siginfo_t *, void *);
static pthread_t follower;
static int leader_tid; /* or 0 */

/* The leader's rights. Only a thread itself can read all of them. */
static struct rights answer;
static flag is_answered;

static int review_timer = -1;

/* `tid` is 0 for the calling thread. A thread that cannot be asked has none. */
static struct rights capabilities_of(int tid)
{
    struct rights rights = {0};
    SYS(capget, ((int[]){CAPABILITIES_VERSION, tid}), &rights.low);
    return rights;
}

static void set_capabilities(const struct rights *rights)
{
    SYS(capset, ((int[]){CAPABILITIES_VERSION, 0}), &rights->low);
}

static struct rights own_rights(void)
{
    struct rights own = capabilities_of(0);
    own.securebits = SYS(prctl, PR_GET_SECUREBITS, 0, 0, 0, 0);
#ifdef SYS_getresuid32
    SYS(getresuid32, &own.real_user, &own.effective_user, &own.saved_user);
#else
    SYS(getresuid, &own.real_user, &own.effective_user, &own.saved_user);
#endif
    return own;
}

static bool is_root(const struct rights *rights)
{
    return rights->real_user == 0 || rights->effective_user == 0 || rights->saved_user == 0;
}

/* A leader that is alone is the one that is making the call, so a question interrupts no wait of
 * the program's. Among threads, it is asked only if the call might otherwise end the process. */
static bool is_worth_asking(const struct capabilities *own)
{
    if (!(own->permitted & ID_CAPABILITIES))
        return false;
    int tid = LOAD(leader_tid);
    return !threads_another_lives(tid) ||
           ((capabilities_of(tid).low.effective ^ own->effective) & ID_CAPABILITIES);
}

/* If the leader has other users than we, it has made the call already, and its answer is too late.
 */
static bool ask_leader(const struct rights *own)
{
    siginfo_t question = {.si_signo = ID_SIGNAL, .si_code = SI_QUEUE};
    STORE(is_answered, false);
    if (SYS(rt_tgsigqueueinfo, sys_pid(), LOAD(leader_tid), ID_SIGNAL, &question) != 0)
        return false;
    event_await(&is_answered, PATIENCE_NS);
    return LOAD(is_answered) && answer.real_user == own->real_user &&
           answer.effective_user == own->effective_user && answer.saved_user == own->saved_user;
}

static void take_on_answer(struct rights own)
{
    if (answer.securebits != own.securebits &&
        SYS(prctl, PR_SET_SECUREBITS, answer.securebits, 0, 0, 0) != 0)
        SYS(prctl, PR_SET_KEEPCAPS, (answer.securebits & KEEPS_CAPABILITIES) != 0, 0, 0, 0);
    struct capabilities before = own.low;
    own.low.permitted &= answer.low.permitted | ~ID_CAPABILITIES;
    own.low.effective = (own.low.effective & ~ID_CAPABILITIES) |
                        (answer.low.effective & own.low.permitted & ID_CAPABILITIES);
    if (own.low.permitted != before.permitted || own.low.effective != before.effective)
        set_capabilities(&own);
}

/* A program that leaves root with its capabilities will drop most of them, and we are not told.
 * So we keep only the two for ids, and look again until the leader has dropped those. */
static void review(void)
{
    if (review_timer >= 0)
        SYS(timer_delete, review_timer);
    int tid = LOAD(leader_tid);
    struct rights own = capabilities_of(0);
    uint32_t kept = tid ? own.low.permitted & capabilities_of(tid).low.permitted : 0;
    review_timer = kept & ID_CAPABILITIES ? timers_send_later(ID_SIGNAL, REVIEW_NS) : -1;
    own.low.permitted = review_timer >= 0 ? kept & ID_CAPABILITIES : 0;
    own.low.effective &= own.low.permitted;
    own.high.permitted = own.high.effective = 0;
    set_capabilities(&own);
}

static void follow_change(siginfo_t *info, void *context)
{
    struct rights before = own_rights();
    if (is_worth_asking(&before.low) && ask_leader(&before))
        take_on_answer(before);
    libc_handler(ID_SIGNAL, info, context);
    struct rights after = own_rights();
    if (is_root(&before) && !is_root(&after) && (after.low.permitted || after.high.permitted))
        review();
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    if (info->si_code == SI_QUEUE) {
        answer = own_rights();
        event_announce(&is_answered);
    } else if (!pthread_equal(pthread_self(), follower)) {
        libc_handler(number, info, context);
    } else if (info->si_code == SI_TIMER) {
        review();
    } else {
        follow_change(info, context);
    }
}

/* glibc has set its handler by the time that it has started a thread. Its sigaction refuses this
 * signal, so the program never sees ours. */
static void precede_libc(void)
{
    struct {
        void (*handler)(int, siginfo_t *, void *);
        unsigned long flags, rest[3];
    } action = {0};
    SYS(rt_sigaction, ID_SIGNAL, NULL, &action, sizeof(signal_mask));
    if (!(action.flags & SA_SIGINFO))
        return;
    libc_handler = action.handler;
    action.handler = on_signal;
    SYS(rt_sigaction, ID_SIGNAL, &action, NULL, sizeof(signal_mask));
}

void rights_share_with(pthread_t thread)
{
    follower = thread;
    review_timer = -1; /* a forked child has no timers */
    STORE(leader_tid, sys_tid());
    if (LIBC_IS_GLIBC && !libc_handler && (capabilities_of(0).low.permitted & ID_CAPABILITIES))
        precede_libc();
}

void rights_stop_sharing(void)
{
    STORE(leader_tid, 0);
}
