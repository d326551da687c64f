#include "crt/capabilities.h"

#include "crt/libc.h"
#include "libmcount/base/arithmetic.h"
#include "libmcount/base/event.h"
#include "libmcount/base/helper_thread.h"
#include "libmcount/base/mask.h"
#include "libmcount/base/text.h"
#include "libmcount/base/timer.h"

#include <sys/prctl.h>

/* glibc's SIGSETXID. A thread that changes ids sends it to all others, and waits until each has
 * made the same call. glibc ignores it unless it comes from tgkill, so we can use it too. */
enum { ID_SIGNAL = 33 };

/* musl comes without the kernel's headers. */
enum {
    CAPABILITIES_VERSION = 0x20080522,
    ID_CAPABILITIES = 1 << 6 | 1 << 7,   /* CAP_SETGID and CAP_SETUID */
    KEEPING_SECUREBITS = 1 << 2 | 1 << 4 /* SECBIT_NO_SETUID_FIXUP and SECBIT_KEEP_CAPS */
};

enum { TIMEOUT_MS = 1000 };
#define LONGEST_GAP_NS (250 * NS_PER_MS)

struct capability_word {
    uint32_t effective, permitted, inheritable;
};

struct capabilities {
    struct capability_word low, high; /* 32 in each */
};

struct status {
    bool is_busy, is_unblocked;
    uint64_t filters; /* grows with each seccomp filter */
};

static void (*libc_handler)(int, siginfo_t *, void *);
static pthread_t our_thread;
static uint64_t first_filters;

/* The main thread's answer. Only a thread itself can read its securebits. */
static long securebits;
static flag is_answered;

static int drop_timer;
static uint64_t drop_gap_ns; /* 0 while there is no timer */

/* `tid` is 0 for the calling thread. The result is empty if capget fails. */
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

/* Which of the calling thread's uids are 0. A 16-bit getresuid gives 65534 for a larger uid. */
static int root_uids(void)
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
        status->is_unblocked = is_even_digit(value[DIGIT_OF_ID_SIGNAL]);
    else if ((value = text_after(line, "Seccomp:\t")) ||
             (value = text_after(line, "Seccomp_filters:\t")))
        text_read_number(value, &number);
    status->filters += number;
}

/* /proc/self/status describes the main thread. */
static struct status read_status(void)
{
    struct status status = {0};
    sys_read_lines("/proc/self/status", read_status_line, &status);
    return status;
}

/* Whether the main thread may be sent a signal that asks for its securebits. It must be the
 * program's only thread: it is then the one that is changing ids and waiting for us, so the signal
 * interrupts no wait of the program's, and no thread sees the descriptor that we open. It must not
 * block the signal, as it does for a moment in our sample handler, nor have a new seccomp filter
 * that could kill it for answering. /proc/self/task has two links, plus one for each thread. */
static bool may_ask_main(void)
{
    struct sys_file tasks;
    helper_thread_await_end();
    if (sys_describe("/proc/self/task", 0, &tasks) != 0 || tasks.links != 4)
        return false;
    struct status status = read_status();
    for (int waited = 0; !status.is_unblocked && status.is_busy && waited < TIMEOUT_MS; waited++) {
        sys_sleep_ns(NS_PER_MS);
        status = read_status();
    }
    return status.is_unblocked && status.filters == first_filters;
}

static bool ask_main(void)
{
    siginfo_t question = {.si_signo = ID_SIGNAL, .si_code = SI_QUEUE};
    STORE(is_answered, false);
    if (SYS(rt_tgsigqueueinfo, sys_pid(), sys_pid(), ID_SIGNAL, &question) == 0)
        event_await(&is_answered, TIMEOUT_MS * NS_PER_MS);
    return LOAD(is_answered);
}

/* A program that keeps its capabilities when it leaves root will soon drop most of them, and we are
 * not told. So our thread keeps only CAP_SETUID and CAP_SETGID, and a timer calls this again, at
 * growing intervals, until the main thread has dropped those too. */
static void drop_capabilities(void)
{
    if (drop_gap_ns)
        SYS(timer_delete, drop_timer);
    uint64_t gap_ns = drop_gap_ns ? least(2 * drop_gap_ns, LONGEST_GAP_NS) : NS_PER_MS;
    struct capabilities own = capabilities_of(0);
    uint32_t kept = own.low.permitted & capabilities_of(sys_pid()).low.permitted & ID_CAPABILITIES;
    drop_timer = kept ? timer_send_later(ID_SIGNAL, gap_ns) : -1;
    drop_gap_ns = drop_timer >= 0 ? gap_ns : 0;
    own.low.permitted = drop_timer >= 0 ? kept : 0;
    own.low.effective &= own.low.permitted;
    own.high.effective = own.high.permitted = 0;
    set_capabilities(&own);
}

/* Runs glibc's handler with the main thread's capabilities, and then restores our own. The program
 * may start threads later, and we could then no longer ask the main thread. */
static void call_as_main(siginfo_t *info, void *context)
{
    struct capabilities before = capabilities_of(0), own = before;
    struct capability_word theirs = capabilities_of(sys_pid()).low;
    int roots_before = root_uids();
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
    int roots_after = root_uids();
    if (roots_before && !roots_after) {
        if (securebits & KEEPING_SECUREBITS)
            drop_capabilities();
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
        event_set(&is_answered);
    } else if (is_ours && info->si_code == SI_TIMER) {
        drop_capabilities();
    } else if (is_ours && may_ask_main() && ask_main()) {
        call_as_main(info, context);
    } else {
        libc_handler(number, info, context);
    }
}

/* Puts our handler in front of glibc's, which is installed by the time that a thread has started.
 * glibc's sigaction refuses this signal, so the program never sees ours. */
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
    drop_gap_ns = 0; /* a forked child has no timers */
    if (LIBC_IS_GLIBC && !has_begun && (capabilities_of(0).low.permitted & ID_CAPABILITIES)) {
        first_filters = read_status().filters;
        precede_libc();
    }
    has_begun = true;
}
