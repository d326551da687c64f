#include "crt/capabilities.h"

#include "crt/libc.h"
#include "libmcount/base/arithmetic.h"
#include "libmcount/base/event.h"
#include "libmcount/base/helper_thread.h"
#include "libmcount/base/mask.h"
#include "libmcount/base/text.h"
#include "libmcount/base/timer.h"

#include <sys/prctl.h>

/* glibc sends it to every other thread, waits until each has made the call, and then makes its own.
 * Its handler ignores the signal unless it comes from tgkill, so we can use it too. */
enum { ID_SIGNAL = 33 };

/* musl comes without the kernel's headers. */
enum {
    CAPABILITIES_VERSION = 0x20080522,
    ID_CAPABILITIES = 1 << 6 | 1 << 7,   /* CAP_SETGID and CAP_SETUID */
    KEEPING_SECUREBITS = 1 << 2 | 1 << 4 /* SECBIT_NO_SETUID_FIXUP and SECBIT_KEEP_CAPS */
};

enum { PATIENCE_MS = 1000 };
#define LONGEST_GAP_NS (250 * NS_PER_MS)

struct capability_word {
    uint32_t effective, permitted, inheritable;
};

struct capabilities {
    struct capability_word low, high; /* 32 in each */
};

struct status {
    bool is_busy, hears_us;
    uint64_t filters; /* grows with each seccomp filter */
};

static void (*libc_handler)(int, siginfo_t *, void *);
static pthread_t our_thread;
static uint64_t first_filters;

/* The main thread's answer. Only a thread itself can read its securebits. */
static long securebits;
static flag is_answered;

static int review_timer;
static uint64_t review_gap_ns; /* 0 while there is no timer */

/* `tid` is 0 for the calling thread. A thread that cannot be asked has none. */
static struct capabilities capabilities_of(int tid)
{
    struct capabilities capabilities = {0};
    SYS(capget, ((int[]){CAPABILITIES_VERSION, tid}), &capabilities);
    return capabilities;
}

static void set_capabilities(const struct capabilities *capabilities)
{
    SYS(capset, ((int[]){CAPABILITIES_VERSION, 0}), capabilities);
}

enum { REAL = 1, EFFECTIVE = 2, SAVED = 4 };

/* Which of the calling thread's users are root. Where ids have 16 bits here, a larger one is 65534.
 */
static int roots(void)
{
    uint32_t real = 0, effective = 0, saved = 0;
    SYS(getresuid, &real, &effective, &saved);
    return (real ? 0 : REAL) | (effective ? 0 : EFFECTIVE) | (saved ? 0 : SAVED);
}

static bool is_even_digit(char hex)
{
    return (hex > '9' ? hex - 'a' : hex - '0') % 2 == 0;
}

/* ID_SIGNAL is the lowest bit of its digit in the mask. */
static void read_status_line(const char *line, void *context)
{
    enum { DIGIT_OF_ID_SIGNAL = (SIGNAL_LAST - ID_SIGNAL) / 4 };
    struct status *status = context;
    const char *value;
    uint64_t number = 0;
    if ((value = text_after(line, "State:\t")))
        status->is_busy = *value != 'S';
    else if ((value = text_after(line, "SigBlk:\t")))
        status->hears_us = is_even_digit(value[DIGIT_OF_ID_SIGNAL]);
    else if ((value = text_after(line, "Seccomp:\t")) ||
             (value = text_after(line, "Seccomp_filters:\t")))
        text_read_number(value, &number);
    status->filters += number;
}

/* The main thread's. */
static struct status read_status(void)
{
    struct status status = {0};
    sys_read_lines("/proc/self/status", read_status_line, &status);
    return status;
}

/* A main thread that is the program's only one is making the call and waiting for us. So a question
 * interrupts no wait of the program's, and nobody sees our descriptor. It must also be able to hear
 * the question, once out of our sample handler, and have no new filter that could kill it for
 * answering. The folder has two links of its own, and one for each thread. */
static bool may_ask_main(void)
{
    struct sys_file tasks;
    helper_thread_await_end();
    if (sys_describe("/proc/self/task", 0, &tasks) != 0 || tasks.links != 4)
        return false;
    struct status status = read_status();
    for (int waited = 0; !status.hears_us && status.is_busy && waited < PATIENCE_MS; waited++) {
        sys_sleep_ns(NS_PER_MS);
        status = read_status();
    }
    return status.hears_us && status.filters == first_filters;
}

static bool ask_main(void)
{
    siginfo_t question = {.si_signo = ID_SIGNAL, .si_code = SI_QUEUE};
    STORE(is_answered, false);
    if (SYS(rt_tgsigqueueinfo, sys_pid(), sys_pid(), ID_SIGNAL, &question) == 0)
        event_await(&is_answered, PATIENCE_MS * NS_PER_MS);
    return LOAD(is_answered);
}

/* A program that leaves root with its capabilities will drop most of them, and we are not told. So
 * we keep only the two for ids, and look again, ever less often, until it has dropped those. */
static void review(void)
{
    if (review_gap_ns)
        SYS(timer_delete, review_timer);
    uint64_t gap_ns = review_gap_ns ? least(2 * review_gap_ns, LONGEST_GAP_NS) : NS_PER_MS;
    struct capabilities own = capabilities_of(0);
    uint32_t kept = own.low.permitted & capabilities_of(sys_pid()).low.permitted & ID_CAPABILITIES;
    review_timer = kept ? timer_send_later(ID_SIGNAL, gap_ns) : -1;
    review_gap_ns = review_timer >= 0 ? gap_ns : 0;
    own.low.permitted = review_timer >= 0 ? kept : 0;
    own.low.effective &= own.low.permitted;
    own.high.effective = own.high.permitted = 0;
    set_capabilities(&own);
}

/* What is taken on for the call is given back after it, since the program may then start threads
 * and we could not ask again. */
static void call_as_main(siginfo_t *info, void *context)
{
    struct capabilities before = capabilities_of(0), own = before;
    struct capability_word theirs = capabilities_of(sys_pid()).low;
    int roots_before = roots();
    own.low.permitted &= theirs.permitted | ~ID_CAPABILITIES;
    own.low.effective &= ~ID_CAPABILITIES;
    own.low.effective |= theirs.effective & own.low.permitted & ID_CAPABILITIES;
    bool differs =
        own.low.permitted != before.low.permitted || own.low.effective != before.low.effective;
    if (differs)
        set_capabilities(&own);
    SYS(prctl, PR_SET_KEEPCAPS, securebits > 0 && (securebits & KEEPING_SECUREBITS), 0, 0, 0);

    libc_handler(ID_SIGNAL, info, context);

    SYS(prctl, PR_SET_KEEPCAPS, 0, 0, 0, 0);
    int roots_after = roots();
    if (roots_before && !roots_after) {
        if (securebits & KEEPING_SECUREBITS)
            review();
    } else if (differs && !((roots_before ^ roots_after) & EFFECTIVE)) {
        own.low.effective = before.low.effective & own.low.permitted;
        set_capabilities(&own);
    }
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    bool is_ours = pthread_equal(pthread_self(), our_thread);
    if (info->si_code == SI_QUEUE) {
        securebits = SYS(prctl, PR_GET_SECUREBITS, 0, 0, 0, 0);
        event_announce(&is_answered);
    } else if (is_ours && info->si_code == SI_TIMER) {
        review();
    } else if (is_ours && may_ask_main() && ask_main()) {
        call_as_main(info, context);
    } else {
        libc_handler(number, info, context);
    }
}

/* glibc has set its handler by the time that it has started a thread. Its sigaction refuses this
 * signal, so the program never sees ours. */
static void precede_libc(void)
{
    struct kernel_sigaction action = {0};
    SYS(rt_sigaction, ID_SIGNAL, NULL, &action, sizeof(signal_mask));
    if (!(action.flags & SA_SIGINFO))
        return;
    libc_handler = action.handler;
    action.handler = on_signal;
    SYS(rt_sigaction, ID_SIGNAL, &action, NULL, sizeof(signal_mask));
}

void capabilities_share_with(pthread_t thread)
{
    static bool has_begun;
    our_thread = thread;
    review_gap_ns = 0; /* a forked child has no timers */
    if (LIBC_IS_GLIBC && !has_begun && (capabilities_of(0).low.permitted & ID_CAPABILITIES)) {
        first_filters = read_status().filters;
        precede_libc();
    }
    has_begun = true;
}
