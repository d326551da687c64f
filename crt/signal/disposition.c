#include "crt/signal/disposition.h"

#include "crt/next.h"
#include "libmcount/base/lock.h"
#include "libmcount/base/message.h"
#include "libmcount/record/recorder.h"
#include "libmcount/record/sampler.h"

/* The C library adds it to every action, on the CPUs that need one. */
#define FLAG_RESTORER 0x04000000

static struct disposition_plan plan;
static signal_mask watched;
static _Alignas(8) signal_mask kept_open;
static bool is_init_process, program_has_stack;

static struct lock lock;
static struct sigaction program[SIGNAL_LAST + 1];

static bool is_for_our_use(int number)
{
    return number == plan.sample_signal || number == plan.dump_signal;
}

/* A fault that is blocked or ignored ends the process with no handler run. */
static signal_mask caught_faults(void)
{
    return plan.fatal & mask_of_faults();
}

/* Those of a handler's mask that are held instead. The handled signal stays blocked, to show for
 * how long that lasts. */
static signal_mask faults_to_hold(int number, const struct sigaction *action)
{
    signal_mask faults = mask_from_set(&action->sa_mask) & caught_faults() & ~mask_of(number);
    return action->sa_flags & SA_NODEFER ? 0 : faults;
}

static bool needs_our_handler(int number, const struct sigaction *action)
{
    if (is_for_our_use(number) || (mask_of(number) & caught_faults()))
        return true;
    bool is_fatal = mask_of(number) & plan.fatal;
    /* The kernel drops what is sent to process 1 unless it has a handler. */
    if (action->sa_handler == SIG_DFL)
        return is_fatal && !is_init_process;
    /* The default comes back unseen inside abort, and after a one-time handler. */
    if (is_fatal && number == SIGABRT)
        return true;
    return action->sa_handler != SIG_IGN &&
           ((is_fatal && (action->sa_flags & SA_RESETHAND)) || faults_to_hold(number, action));
}

/* A stack of the program's may be small, or long freed. It is used only where nothing else works.
 */
static bool uses_alternate_stack(int number)
{
    return !program_has_stack || number == SIGSEGV || number == SIGBUS;
}

static void yield_sample_signal(void)
{
    static flag told;
    sampler_hold(SAMPLER_NO_HANDLER);
    if (!EXCHANGE(told, true))
        message("the program uses signal %u%s itself, so calls are counted but time is not; set "
                "MCOUNT_SAMPLE_SIGNAL to a free one, such as RTMIN+7",
                (unsigned)plan.sample_signal, plan.sample_signal == SIGPROF ? " (SIGPROF)" : "");
}

static void set_kept_open(int number, bool open)
{
    STORE(kept_open,
          open && !plan.is_guest ? kept_open | mask_of(number) : kept_open & ~mask_of(number));
}

/* Tells the kernel what `action` calls for. Returns 0, or -1 with errno set. Locked. */
static int install(int number, const struct sigaction *action)
{
    bool is_handler = disposition_is_handler(action);
    bool is_ours = needs_our_handler(number, action);
    struct sigaction real = *action;
    if (is_ours && is_handler) {
        real.sa_flags = (int)((unsigned)(action->sa_flags | SA_SIGINFO) & ~(unsigned)SA_RESETHAND);
        mask_to_set(mask_from_set(&action->sa_mask) & ~faults_to_hold(number, action),
                    &real.sa_mask);
    } else if (is_ours) {
        real.sa_flags = SA_SIGINFO | SA_RESTART | (uses_alternate_stack(number) ? SA_ONSTACK : 0);
        mask_to_set(MASK_ALL, &real.sa_mask);
    }
    if (is_ours)
        real.sa_sigaction = plan.handler;
    if (next()->sigaction(number, &real, NULL) != 0)
        return -1;

    program[number] = *action;
    set_kept_open(number,
                  (is_for_our_use(number) && !is_handler) || (mask_of(number) & caught_faults()));
    if (number == plan.sample_signal && is_handler)
        yield_sample_signal();
    else if (number == plan.sample_signal)
        sampler_release(SAMPLER_NO_HANDLER);
    return 0;
}

/* The kernel has the last word: there are ways to change an action that we do not wrap. */
static int read_action(int number, struct sigaction *action)
{
    if (next()->sigaction(number, NULL, action) != 0)
        return -1;
    if (action->sa_sigaction == plan.handler)
        *action = program[number];
    return 0;
}

/* Brings the kernel's actions into line with what is needed now. Locked. */
static void cover(void *unused)
{
    (void)unused;
    is_init_process = recorder_pid() == 1;
    for (int number = 1; number <= SIGNAL_LAST; number++) {
        struct sigaction action = {0};
        if (!(watched & mask_of(number)) || next()->sigaction(number, NULL, &action) != 0)
            continue;
        if (action.sa_sigaction == plan.handler)
            install(number, &program[number]);
        else if (plan.is_guest && number == plan.sample_signal && disposition_is_handler(&action))
            yield_sample_signal();
        else if (needs_our_handler(number, &action))
            install(number, &action);
    }
}

void disposition_start(const struct disposition_plan *new_plan)
{
    stack_t stack = {0};
    lock_take(&lock);
    plan = *new_plan;
    watched = plan.fatal ? ~(mask_of_unblockable() | mask_of_reserved())
                         : mask_of(plan.sample_signal) | mask_of(plan.dump_signal);
    program_has_stack =
        !plan.is_guest && SYS(sigaltstack, NULL, &stack) == 0 && !(stack.ss_flags & SS_DISABLE);
    cover(NULL);
    lock_release(&lock);
}

void disposition_restart(void)
{
    if (is_init_process != (recorder_pid() == 1))
        arch_call_out(cover, NULL);
}

void disposition_note_stack(void)
{
    if (LOAD(program_has_stack) || !recorder_is_here())
        return;
    lock_take(&lock);
    program_has_stack = true;
    cover(NULL);
    lock_release(&lock);
}

/* Makes the action read back as it would from the kernel. */
static void normalise(int number, struct sigaction *action)
{
    struct sigaction real = {0};
    next()->sigaction(number, NULL, &real);
    action->sa_flags |= real.sa_flags & FLAG_RESTORER;
    action->sa_restorer = real.sa_restorer;
    mask_to_set(mask_from_set(&action->sa_mask) & ~mask_of_unblockable(), &action->sa_mask);
}

int disposition_change(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!(watched & mask_of(number)))
        return next()->sigaction(number, action, old);

    /* The program's memory is touched outside the lock, where a bad pointer faults as it should. */
    struct sigaction wanted = action ? *action : (struct sigaction){0};
    struct sigaction before = {0};
    bool is_here = recorder_is_here();
    lock_take(&lock);
    int result = read_action(number, &before);
    if (result == 0 && action && !is_here) {
        result = next()->sigaction(number, &wanted, NULL);
    } else if (result == 0 && action) {
        if (wanted.sa_sigaction == plan.handler) /* read by some other way, and now put back */
            wanted = program[number];
        result = install(number, &wanted);
        normalise(number, &program[number]);
    }
    lock_release(&lock);
    if (result == 0 && old)
        *old = before;
    return result;
}

struct sigaction disposition_read(int number, bool delivering)
{
    bool is_here = recorder_is_here();
    lock_take(&lock);
    struct sigaction action = program[number];
    if (delivering && disposition_is_handler(&action) && (action.sa_flags & SA_RESETHAND)) {
        struct sigaction reset = action;
        reset.sa_handler = SIG_DFL;
        if (is_here)
            install(number, &reset);
        else
            next()->sigaction(number, &reset, NULL);
    }
    lock_release(&lock);
    return action;
}

signal_mask disposition_kept_open(void)
{
    return LOAD(kept_open);
}

void disposition_note_awaited(int number)
{
    if (number != plan.sample_signal)
        return;
    lock_take(&lock);
    set_kept_open(number, false);
    yield_sample_signal();
    lock_release(&lock);
}

static void set_plainly(int number, void (*handler)(int))
{
    next()->sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

void disposition_surrender(int number)
{
    set_plainly(number, SIG_DFL);
}

static void for_each_ignored(bool pretend)
{
    lock_take(&lock);
    for (int number = 1; number <= SIGNAL_LAST; number++) {
        struct sigaction action = {0};
        if (program[number].sa_handler != SIG_IGN || read_action(number, &action) != 0 ||
            action.sa_handler != SIG_IGN || !needs_our_handler(number, &action))
            continue;
        if (pretend)
            install(number, &program[number]);
        else
            set_plainly(number, SIG_IGN);
    }
    lock_release(&lock);
}

void disposition_before_exec(void)
{
    for_each_ignored(false);
}

void disposition_after_failed_exec(void)
{
    if (recorder_is_here())
        for_each_ignored(true);
}
