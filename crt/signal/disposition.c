#include "crt/signal/disposition.h"

#include "crt/next.h"
#include "crt/signal/stack.h"
#include "libmcount/base/lock.h"
#include "libmcount/base/message.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/entry/sampler.h"

/* Any other flag reads back as the kernel has it: the C library adds SA_RESTORER, and newer kernels
 * drop the flags that they do not know, so that programs can ask about them. */
#define FLAGS_ALWAYS_KEPT                                                                        \
    ((unsigned)SA_NOCLDSTOP | SA_NOCLDWAIT | SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER | \
     SA_RESETHAND)

static struct disposition_plan plan;
static signal_mask intercepted, awaited;
static _Alignas(8) signal_mask kept_open, for_sampling;
/* A sampling signal that the program is taking stays open until the clocks know the next one. A
 * thread that blocked it sooner would never get the sample that makes it move on. */
static _Alignas(8) signal_mask being_left;
static _Alignas(8) signal_mask pretended; /* ignored by the program, and needed by us */
static unsigned starting_programs;
static THREAD_LOCAL unsigned starting_here;
static bool is_init_process, has_no_sample_signal;

static struct lock lock;
static struct sigaction program[SIGNAL_LAST + 1];
static unsigned sequence; /* a seqlock for `program`: odd during a change */

bool disposition_is_for_sampling(int number)
{
    return LOAD(for_sampling) & mask_of(number);
}

static bool is_our_handler(const struct sigaction *action)
{
    return action->sa_sigaction == arch_signal_entry;
}

/* A blocked fault ends the process with no handler run. So does abort, in some C libraries. */
static signal_mask never_blocked(void)
{
    return plan.fatal & (mask_of_faults() | (plan.keeps_abort_open ? mask_of(SIGABRT) : 0));
}

/* The signals in a handler's mask that are only blocked virtually. That needs another signal that
 * is really blocked, as a marker: when it is unblocked, the handler is known to have been left. */
static signal_mask virtual_part_of_mask(int number, const struct sigaction *action)
{
    signal_mask mask = mask_from_set(&action->sa_mask) & ~mask_of(number);
    signal_mask sampling = kept_open & mask_of(plan.sample_signal);
    signal_mask itself = action->sa_flags & SA_NODEFER ? 0 : mask_of(number);
    bool has_marker = (mask | itself) & mask_of_classic() & ~(sampling | never_blocked());
    return mask & ((itself ? never_blocked() : 0) | (has_marker ? sampling : 0));
}

static bool needs_our_handler(int number, const struct sigaction *action)
{
    signal_mask ours = for_sampling | mask_of(plan.dump_signal) | (plan.fatal & mask_of_faults());
    if (disposition_is_handler(action->sa_handler) || (ours & mask_of(number)))
        return true;
    bool is_fatal = mask_of(number) & plan.fatal;
    /* The kernel drops signals to process 1 that have no handler, so we add none there. An ignored
     * SIGABRT needs ours, because abort then restores the default action where we cannot see it. */
    return is_fatal && (action->sa_handler == SIG_DFL ? !is_init_process : number == SIGABRT);
}

static void set_kept_open(int number, bool is_handler)
{
    bool is_in_use = number == plan.dump_signal ||
                     (number == plan.sample_signal && !(awaited & mask_of(number)));
    bool open =
        !plan.is_guest && ((is_in_use && !is_handler) || (mask_of(number) & never_blocked()));
    STORE(kept_open, open ? kept_open | mask_of(number) : kept_open & ~mask_of(number));
}

static void remember(int number, const struct sigaction *action)
{
    FETCH_ADD(sequence, 1);
    program[number] = *action;
    FETCH_ADD(sequence, 1);
}

/* Go's runtime finds our alternate stack by a bare system call, and its handler must then run
 * there. Go is recognised by one handler for these three signals, with all others blocked. A mere
 * crash handler would not take SIGURG. */
static bool is_like_go(void)
{
    const struct sigaction *fault = &program[SIGSEGV];
    return disposition_is_handler(fault->sa_handler) && (fault->sa_flags & SA_ONSTACK) &&
           fault->sa_handler == program[SIGPIPE].sa_handler &&
           fault->sa_handler == program[SIGURG].sa_handler &&
           !(mask_of_classic() & ~mask_from_set(&fault->sa_mask));
}

/* Tells the kernel what `action` calls for. Returns 0, or -1 with errno set. Locked. */
static int install(int number, const struct sigaction *action)
{
    bool is_handler = disposition_is_handler(action->sa_handler);
    bool is_pretended = action->sa_handler == SIG_IGN && needs_our_handler(number, action);
    bool is_ours = is_pretended ? starting_programs == 0 : needs_our_handler(number, action);
    struct sigaction real = *action;
    if (is_handler) {
        unsigned dropped = (unsigned)SA_RESETHAND |
                           (disposition_defers_at_entry(number, action->sa_flags) ? SA_NODEFER : 0);
        real.sa_flags = (int)((unsigned)(action->sa_flags | SA_SIGINFO) & ~dropped);
        mask_to_set(mask_from_set(&action->sa_mask) & ~virtual_part_of_mask(number, action),
                    &real.sa_mask);
    } else if (is_ours) {
        real.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK |
                        (int)((unsigned)action->sa_flags & ~FLAGS_ALWAYS_KEPT);
        mask_to_set(MASK_ALL, &real.sa_mask);
    }
    if (is_ours)
        real.sa_sigaction = arch_signal_entry;
    if (next_sigaction(number, &real, NULL) != 0)
        return -1;
    remember(number, action);
    set_kept_open(number, is_handler);
    STORE(pretended, is_pretended ? pretended | mask_of(number) : pretended & ~mask_of(number));
    if (is_like_go())
        signal_stack_lend();
    return 0;
}

/* Asks the kernel first, since there are ways to change an action that we do not wrap. */
static int read_action(int number, struct sigaction *action)
{
    if (next_sigaction(number, NULL, action) != 0)
        return -1;
    if (is_our_handler(action))
        *action = program[number];
    return 0;
}

/* Brings the kernel's actions into line with what is needed now. Locked. */
static void update_actions(signal_mask signals)
{
    is_init_process = recorder_pid() == 1;
    for (int number = 1; number <= SIGNAL_LAST; number++) {
        struct sigaction action = {0};
        if (!(signals & mask_of(number)) || next_sigaction(number, NULL, &action) != 0)
            continue;
        if (is_our_handler(&action))
            install(number, &program[number]);
        else if (needs_our_handler(number, &action))
            install(number, &action);
    }
}

/* Makes `number` the sampling signal, unless the program has a use for it. Locked. */
static bool sample_with(int number)
{
    struct sigaction action = {0};
    if (number == plan.dump_signal || (awaited & mask_of(number)) ||
        read_action(number, &action) != 0 || disposition_is_handler(action.sa_handler))
        return false;
    plan.sample_signal = number;
    intercepted |= mask_of(number);
    STORE(for_sampling, for_sampling | mask_of(number));
    return install(number, &action) == 0;
}

/* Keeps `wanted` as the sampling signal, or finds another. SIGSTKFLT is tried first, since the
 * kernel never sends it and the task clock cannot use a real-time signal. Of those, programs take
 * the lowest, and emulators and debuggers the very highest. Locked. */
static void choose_sample_signal(int wanted)
{
    static bool has_told;
    int before = plan.sample_signal;
    bool is_found = sample_with(wanted) || (!plan.is_guest && sample_with(SIGSTKFLT));
    for (int number = SIGRTMAX - 4; !is_found && number > SIGRTMIN; number--)
        is_found = sample_with(number);
    has_no_sample_signal = !is_found;
    if (plan.sample_signal != before) /* the masks of handlers depend on it */
        update_actions(intercepted);
    if (is_found) {
        clocks_use_signal(plan.sample_signal);
        sampler_resume(SAMPLER_NO_HANDLER);
        return;
    }
    sampler_suspend(SAMPLER_NO_HANDLER);
    if (!has_told)
        message("the program handles the sampling signal and the real-time signals itself, so its "
                "calls are counted but its time is not");
    has_told = true;
}

/* Call it when the program has changed an action. Locked. */
static void keep_sampling(int number)
{
    if (number == plan.sample_signal ||
        (has_no_sample_signal &&
         (disposition_is_for_sampling(number) || number == SIGSTKFLT || number > SIGRTMIN)))
        choose_sample_signal(number);
}

void disposition_start(const struct disposition_plan *new_plan)
{
    lock_take(&lock);
    plan = *new_plan;
    intercepted =
        plan.is_guest ? mask_of(plan.dump_signal) : ~(mask_of_unblockable() | mask_of_reserved());
    if (plan.sample_signal)
        choose_sample_signal(plan.sample_signal);
    update_actions(intercepted);
    lock_release(&lock);
}

static void update_in_child(void *unused)
{
    (void)unused;
    update_actions(intercepted);
}

void disposition_after_fork(void)
{
    if (EXCHANGE(starting_programs, starting_here) != starting_here ||
        is_init_process != (recorder_pid() == 1))
        arch_call_out(update_in_child, NULL);
}

/* Makes the action read back as it would from the kernel. */
static void normalise(int number)
{
    struct sigaction action = program[number];
    struct sigaction real = {0};
    next_sigaction(number, NULL, &real);
    action.sa_flags = (int)(((unsigned)action.sa_flags & FLAGS_ALWAYS_KEPT) |
                            ((unsigned)real.sa_flags & ~FLAGS_ALWAYS_KEPT));
    action.sa_restorer = real.sa_restorer;
    mask_to_set(mask_from_set(&action.sa_mask) & ~mask_of_unblockable(), &action.sa_mask);
    remember(number, &action);
}

int disposition_change(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!(intercepted & mask_of(number)))
        return next_sigaction(number, action, old);

    /* The program's memory is touched outside the lock, where a bad pointer faults as it should. */
    struct sigaction wanted = action ? *action : (struct sigaction){0};
    struct sigaction before = {0};
    bool is_here = recorder_is_here();
    lock_take(&lock);
    int result = read_action(number, &before);
    if (result == 0 && action && !is_here) {
        result = next_sigaction(number, &wanted, NULL);
    } else if (result == 0 && action) {
        if (is_our_handler(&wanted)) /* the program read it past our wrapper */
            wanted = program[number];
        STORE(being_left, number == plan.sample_signal ? kept_open & mask_of(number) : 0);
        result = install(number, &wanted);
        normalise(number);
        keep_sampling(number);
        STORE(being_left, 0);
    }
    lock_release(&lock);
    if (result == 0 && old)
        *old = before;
    return result;
}

static struct disposition copy_of(const volatile struct sigaction *action)
{
    return (struct disposition){action->sa_handler, action->sa_flags,
                                mask_from_set((const sigset_t *)&action->sa_mask)};
}

static bool is_one_time(const struct disposition *action)
{
    return disposition_is_handler(action->handler) && (action->flags & SA_RESETHAND);
}

struct reading {
    int number;
    bool delivering;
    struct disposition action;
};

static void read_locked(void *argument)
{
    struct reading *reading = argument;
    bool is_here = recorder_is_here();
    lock_enter(&lock);
    reading->action = copy_of(&program[reading->number]);
    if (reading->delivering && is_one_time(&reading->action)) {
        struct sigaction reset = program[reading->number];
        reset.sa_handler = SIG_DFL;
        if (!is_here)
            next_sigaction(reading->number, &reset, NULL);
        else if (install(reading->number, &reset) == 0)
            keep_sampling(reading->number);
    }
    lock_leave(&lock);
}

/* The usual case takes no lock, and so adds no system call to a handler of the program's. */
struct disposition disposition_read(int number, bool delivering)
{
    unsigned before = LOAD(sequence);
    struct reading reading = {number, delivering, copy_of(&program[number])};
    FULL_FENCE();
    if (before % 2 || LOAD(sequence) != before || (delivering && is_one_time(&reading.action)))
        own_stack_run(read_locked, &reading);
    return reading.action;
}

signal_mask disposition_kept_open(void)
{
    signal_mask open = LOAD(kept_open);
    return open | LOAD(being_left);
}

void disposition_mark_awaited(int number)
{
    lock_take(&lock);
    awaited |= mask_of(number);
    if (number == plan.sample_signal) {
        set_kept_open(number, false);
        choose_sample_signal(number);
    }
    lock_release(&lock);
}

bool disposition_set_real(int number, void (*handler)(int))
{
    return next_sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL) == 0;
}

/* A child of vfork has actions of its own, but shares our memory. */
void disposition_before_program(void)
{
    bool is_here = recorder_is_here();
    lock_take(&lock);
    starting_here += is_here;
    if (is_here && starting_programs++ == 0)
        update_actions(pretended);
    for (int number = 1; !is_here && number <= SIGNAL_LAST; number++) {
        struct sigaction action = {0};
        if ((pretended & mask_of(number)) && read_action(number, &action) == 0 &&
            action.sa_handler == SIG_IGN)
            disposition_set_real(number, SIG_IGN);
    }
    lock_release(&lock);
}

/* A timer whose signal the kernel has dropped may never fire again, so the clocks start anew. */
void disposition_after_program(void)
{
    if (!recorder_is_here())
        return;
    lock_take(&lock);
    starting_here--;
    if (--starting_programs == 0) {
        update_actions(pretended);
        if (pretended & mask_of(plan.sample_signal) && !has_no_sample_signal) {
            sampler_suspend(SAMPLER_NO_HANDLER);
            sampler_resume(SAMPLER_NO_HANDLER);
        }
    }
    lock_release(&lock);
}

bool disposition_pretends(void)
{
    return LOAD(pretended) != 0;
}
