#include "crt/signal/delivery.h"

#include "crt/profile.h"
#include "crt/signal/disposition.h"
#include "crt/signal/held.h"
#include "libmcount/record/sampler.h"

static struct disposition_plan plan;
static THREAD_LOCAL uintptr_t handled_fault_pc; /* of the last one that the program was given */

static bool is_fault(int number, const siginfo_t *info)
{
    return (mask_of(number) & mask_of_faults()) && info->si_code > 0;
}

/* Sends the signal again with the same details, to this thread or to the process. The kernel takes
 * such details only from a thread that names itself. */
static void send_again(int number, siginfo_t *info, bool to_thread)
{
    /* It would be merged into a pending one of our timer's, and then be dropped along with that. */
    if (to_thread && number == plan.sample_signal && number < SIGRTMIN)
        mask_discard(mask_of(number));
    long result = to_thread ? SYS(rt_tgsigqueueinfo, sys_pid(), sys_tid(), number, info)
                            : SYS(rt_sigqueueinfo, sys_tid(), number, info);
    if (result < 0)
        SYS(kill, sys_pid(), number);
}

/* A bad access is left to happen again, so that the kernel logs it as usual, and an emulator is not
 * sent a fault that it cannot place. The timer is in case the address has become good meanwhile.
 * A handler of the program's may have sent the details again itself, from another instruction. */
static bool will_recur(int number, const siginfo_t *info, const ucontext_t *context)
{
    bool is_bad_access =
        (number == SIGSEGV && (info->si_code == SEGV_MAPERR || info->si_code == SEGV_ACCERR)) ||
        (number == SIGBUS && (info->si_code == BUS_ADRALN || info->si_code == BUS_ADRERR));
    return is_bad_access &&
           (!handled_fault_pc || handled_fault_pc == arch_interrupted_pc(context)) &&
           timers_send_later(number, 100 * NS_PER_MS);
}

/* The signal strikes again as the handler returns, so that a core dump shows the program where it
 * was. No other signal may come first. */
static void end_process(int number, siginfo_t *info, ucontext_t *context)
{
    mask_block_all();
    if (plan.fatal)
        profile_end(ENDING_SIGNAL);
    disposition_surrender(number);
    if (!will_recur(number, info, context))
        send_again(number, info, true);
    mask_to_set(~mask_of(number), &context->uc_sigmask);
}

/* The thread believes that it blocks the signal: make that true, and leave the signal pending. */
static void postpone(int number, siginfo_t *info, ucontext_t *context)
{
    mask_block_all();
    held_forget(number);
    mask_to_set(mask_from_set(&context->uc_sigmask) | mask_of(number), &context->uc_sigmask);
    disposition_note_awaited(number);
    send_again(number, info, info->si_code == SI_TKILL);
}

static void call_program(const struct sigaction *action, int number, siginfo_t *info, void *context)
{
    if (is_fault(number, info))
        handled_fault_pc = arch_interrupted_pc(context);
    struct held before = held_enter_handler(mask_from_set(&action->sa_mask));
    if (action->sa_flags & SA_SIGINFO)
        action->sa_sigaction(number, info, context);
    else
        action->sa_handler(number);
    held_leave_handler(before);
}

/* If the signal does not end the process, abort goes on to do it without us. */
static bool may_be_abort(int number, const siginfo_t *info)
{
    return number == SIGABRT && info->si_code == SI_TKILL && info->si_pid == sys_pid();
}

static bool default_is_fatal(int number)
{
    return (mask_of(number) & mask_of_fatal()) && sys_pid() != 1;
}

static void handle(int number, siginfo_t *info, void *context)
{
    if (!info || !context) /* a host's handler that passes the signal on, with less than it got */
        return;
    if (number == plan.sample_signal && timers_sent(info)) {
        sampler_record(context);
        return;
    }
    if (number == plan.dump_signal)
        profile_checkpoint(threads_first() && threads_first()->next);

    ucontext_t *interrupted = context;
    bool is_held = held_under(mask_from_set(&interrupted->uc_sigmask)) & mask_of(number);
    struct sigaction action = disposition_read(number, !is_held);
    bool is_handled = disposition_is_handler(&action);
    if (number == plan.dump_signal && !is_handled)
        return;
    bool is_fatal = is_fault(number, info)
                        ? is_held || !is_handled
                        : !is_held && action.sa_handler == SIG_DFL && default_is_fatal(number);
    if (is_fatal) {
        end_process(number, info, interrupted);
    } else if (is_held) {
        postpone(number, info, interrupted);
    } else {
        if (is_handled)
            call_program(&action, number, info, context);
        if (may_be_abort(number, info))
            profile_checkpoint(false);
    }
}

void delivery_start(const struct settings *settings, bool is_guest)
{
    plan = (struct disposition_plan){
        .handler = handle,
        .sample_signal = settings->hz > 0 ? settings->sample_signal : 0,
        .dump_signal = settings->dump_signal,
        .fatal = settings->catch_signals && !is_guest ? mask_of_fatal() : 0,
        .is_guest = is_guest,
    };
    disposition_start(&plan);
}
