#include "crt/signal/delivery.h"

#include "crt/checkpoint.h"
#include "crt/profile.h"
#include "crt/signal/disposition.h"
#include "crt/signal/held.h"
#include "crt/signal/stack.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/timer.h"
#include "libmcount/code/patch.h"
#include "libmcount/code/stubs.h"
#include "libmcount/entry/pause.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/entry/sampler.h"

static struct disposition_plan plan;
static THREAD_LOCAL uintptr_t handled_fault_pc; /* of the last one that the program was given */

static bool is_fault(int number, const siginfo_t *info)
{
    return (mask_of(number) & mask_of_faults()) && info->si_code > 0;
}

/* Sends the signal again with the same details, to this thread or to the process. The kernel takes
 * such details only from a thread that names itself. */
static bool send_again(int number, siginfo_t *info, bool to_thread)
{
    /* It would be merged into a pending one of our clocks', and then be dropped along with that. */
    if (to_thread && disposition_is_for_sampling(number) && number < SIGRTMIN)
        mask_discard(mask_of(number));
    long result = to_thread ? SYS(rt_tgsigqueueinfo, sys_pid(), sys_tid(), number, info)
                            : SYS(rt_sigqueueinfo, sys_tid(), number, info);
    /* Not if a sandbox keeps the pid from us: to kill, -1 means every process. */
    return result == 0 || (sys_pid() > 0 && SYS(kill, sys_pid(), number) == 0);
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
           timer_send_later(number, 100 * NS_PER_MS) >= 0;
}

struct arrival {
    int number;
    siginfo_t *info;
    ucontext_t *context;
};

/* The signal strikes again as the handler returns, so that a core dump shows the program where it
 * was. No other signal may come first.
 *
 * A sandbox may forbid that. A fault that comes again while it is blocked still ends the process.
 * For any other signal, the nearest that we can do is the status that a shell would report. */
static void end_process(void *argument)
{
    const struct arrival *arrival = argument;
    int number = arrival->number;
    if (plan.fatal)
        profile_end(ENDING_SIGNAL);
    bool will_strike =
        disposition_surrender(number) && (will_recur(number, arrival->info, arrival->context) ||
                                          send_again(number, arrival->info, true));
    bool comes_again = is_fault(number, arrival->info) && number != SIGTRAP && number != SIGSYS;
    if (!will_strike && !comes_again)
        SYS(exit_group, 128 + number);
    mask_to_set(will_strike ? ~mask_of(number) : MASK_ALL, &arrival->context->uc_sigmask);
}

/* The thread believes that it blocks the signal: make that true, and leave the signal pending. */
static void postpone(void *argument)
{
    const struct arrival *arrival = argument;
    sigset_t *mask = &arrival->context->uc_sigmask;
    held_forget(arrival->number);
    disposition_note_awaited(arrival->number);
    mask_to_set(held_review(mask_from_set(mask) | mask_of(arrival->number), 0), mask);
    send_again(arrival->number, arrival->info, arrival->info->si_code == SI_TKILL);
}

static void take_sample(void *argument)
{
    const struct arrival *arrival = argument;
    enum clock_kind sender = sampler_sender(arrival->info);
    sampler_record(arrival->context, sender);
    checkpoint_after_sample();
    if (sender == CLOCK_KIND_TICK)
        pause_note_tick();
}

static void leave_old_signal(void *argument)
{
    sigset_t *mask = &((const struct arrival *)argument)->context->uc_sigmask;
    mask_to_set(held_review(mask_from_set(mask), 0), mask);
}

/* Signals stay blocked until the handler returns. */
static void finish_with(void (*work)(void *), struct arrival *arrival)
{
    mask_block_all();
    own_stack_call(work, arrival);
}

static void call_program(const struct disposition *action, const struct arrival *arrival)
{
    if (is_fault(arrival->number, arrival->info))
        handled_fault_pc = arch_interrupted_pc(arrival->context);
    struct held before = held_enter_handler(action->mask);
    /* The kernel too passes all three arguments to any handler. */
    ((void (*)(int, siginfo_t *, void *))(void (*)(void))action->handler)(
        arrival->number, arrival->info, arrival->context);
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

static bool is_sample(int number, const siginfo_t *info)
{
    return disposition_is_for_sampling(number) && sampler_sender(info) != CLOCK_KINDS;
}

uintptr_t signal_move_frame(int number, const siginfo_t *info, ucontext_t *context, uintptr_t sp)
{
    if (!info || !context || is_sample(number, info))
        return 0;
    struct disposition action = disposition_read(number, false);
    bool wants_stack = disposition_is_handler(action.handler) && (action.flags & SA_ONSTACK);
    return wants_stack ? signal_stack_move_frame(context, sp) : 0;
}

void signal_handle(int number, siginfo_t *info, void *context)
{
    if (!info || !context) /* a host's handler that passes the signal on, with less than it got */
        return;
    stubs_leave(context);
    struct arrival arrival = {number, info, context};
    if (is_sample(number, info)) {
        if (number != clocks_signal())
            finish_with(leave_old_signal, &arrival);
        else if (ARCH_TRUSTS_HANDLER_MASK) /* its action blocks all signals */
            own_stack_call(take_sample, &arrival);
        else
            finish_with(take_sample, &arrival);
        return;
    }
    if (number == plan.dump_signal)
        profile_write(threads_first() && threads_first()->next);

    bool is_held = held_under(mask_from_set(&arrival.context->uc_sigmask)) & mask_of(number);
    struct disposition action = disposition_read(number, !is_held);
    bool is_handled = disposition_is_handler(action.handler);
    if (number == plan.dump_signal && !is_handled)
        return;
    bool is_fatal = is_fault(number, info)
                        ? is_held || !is_handled
                        : !is_held && action.handler == SIG_DFL && default_is_fatal(number);
    if (is_fatal) {
        finish_with(end_process, &arrival);
    } else if (is_held) {
        finish_with(postpone, &arrival);
    } else {
        if (is_handled)
            call_program(&action, &arrival);
        if (may_be_abort(number, info))
            profile_before_unseen_end();
    }
}

void delivery_start(const struct settings *settings, bool is_guest)
{
    plan = (struct disposition_plan){
        .sample_signal = clocks_signal(),
        .dump_signal = settings->dump_signal,
        .fatal = settings->catch_signals && !is_guest ? mask_of_fatal() : 0,
        .is_guest = is_guest,
        .precedes_handlers = patch_makes_stubs,
    };
    disposition_start(&plan);
}
