#include "crt/signal/delivery.h"

#include "crt/checkpoint.h"
#include "crt/libc.h"
#include "crt/profile.h"
#include "crt/signal/disposition.h"
#include "crt/signal/resend.h"
#include "crt/signal/stack.h"
#include "crt/signal/virtual_mask.h"
#include "libmcount/base/message.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/timer.h"
#include "libmcount/code/areas.h"
#include "libmcount/entry/pause.h"
#include "libmcount/entry/sampler.h"

static struct disposition_plan plan;
static THREAD_LOCAL uintptr_t handled_fault_pc; /* of the last fault that the program handled */

static THREAD_LOCAL unsigned handlers_called;

static struct code_range runtime_code;

/* The signals that were resent because they interrupted the move of another signal's frame, and the
 * mask that the other signal's handler is to have. All signals are blocked until it has moved. */
static THREAD_LOCAL struct {
    signal_mask signals, mask;
} sent_back;

/* Whether the present instruction raised the signal. The three codes below are asynchronous. */
static bool is_fault(int number, const siginfo_t *info)
{
    enum { MEMORY_ERROR_ELSEWHERE = 5, PERF_EVENT = 6, EARLIER_TAG_ERROR = 8 };
    int unforced = number == SIGBUS    ? MEMORY_ERROR_ELSEWHERE
                   : number == SIGTRAP ? PERF_EVENT
                   : number == SIGSEGV ? EARLIER_TAG_ERROR
                                       : 0;
    return (mask_of(number) & mask_of_faults()) && info->si_code > 0 && info->si_code != unforced;
}

/* A bad access is left to fault again, so that the kernel logs it as usual and an emulator is not
 * sent a fault that it cannot place. The timer ends the process if the address has become valid.
 * Nothing recurs if the program's handler has resent the signal from another instruction. */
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

/* Arranges for the signal to arrive again as the handler returns, before any other, so that a core
 * dump shows the program where it was.
 *
 * A sandbox may forbid that. A fault is then blocked, which ends the process when it recurs. For
 * any other signal we exit with the status that a shell would report. */
static void end_process(void *argument)
{
    const struct arrival *arrival = argument;
    int number = arrival->number;
    dispatch_open(); /* for good, or the handler could not return */
    dispatch_set_selector(NULL);
    if (plan.fatal)
        profile_end(ENDING_SIGNAL);
    bool will_arrive = disposition_set_real(number, SIG_DFL) &&
                       (will_recur(number, arrival->info, arrival->context) ||
                        resend(number, arrival->info, true));
    bool comes_again = is_fault(number, arrival->info) && number != SIGTRAP && number != SIGSYS;
    if (!will_arrive && !comes_again)
        SYS(exit_group, 128 + number);
    mask_to_set(will_arrive ? ~mask_of(number) : MASK_ALL, &arrival->context->uc_sigmask);
}

/* The signal is virtually blocked: really block it, and leave it pending. */
static void postpone(void *argument)
{
    const struct arrival *arrival = argument;
    sigset_t *mask = &arrival->context->uc_sigmask;
    virtual_mask_forget(arrival->number);
    disposition_mark_awaited(arrival->number);
    mask_to_set(virtual_mask_review(mask_from_set(mask) | mask_of(arrival->number), 0), mask);
    resend(arrival->number, arrival->info, arrival->info->si_code == SI_TKILL);
}

/* Whether the signal interrupted our handler before that had moved its frame off our alternate
 * stack. The new frame is then on that stack too, where the program's handler must not run, and it
 * cannot be moved before the first. */
static bool interrupts_move(const ucontext_t *context)
{
    return signal_stack_was_in_use(context) &&
           code_range_holds(runtime_code, arch_interrupted_pc(context));
}

static void send_back(void *argument)
{
    const struct arrival *arrival = argument;
    resend_first(arrival->number, arrival->info);
    sent_back.signals |= mask_of(arrival->number);
    sent_back.mask = mask_from_set(&arrival->context->uc_sigmask);
    mask_to_set(MASK_ALL, &arrival->context->uc_sigmask);
}

/* Unblocks the resent signals, now that the frame has moved. If `number` is one of them, the
 * handler that they interrupted never got here, and the saved mask no longer applies. */
static void receive_sent_back(int number)
{
    signal_mask signals = sent_back.signals;
    sent_back.signals = 0;
    if (signals && !(signals & mask_of(number)))
        mask_restore(sent_back.mask);
}

static void take_sample(void *argument)
{
    const struct arrival *arrival = argument;
    enum clock_kind sender = sampler_sender(arrival->info);
    sampler_record(arrival->context, sender);
    checkpoint_after_sample();
    message_catch_up();
    if (sender == CLOCK_KIND_TICK)
        pause_count_tick();
}

static void leave_old_signal(void *argument)
{
    sigset_t *mask = &((const struct arrival *)argument)->context->uc_sigmask;
    mask_to_set(virtual_mask_review(mask_from_set(mask), 0), mask);
}

/* Signals stay blocked until the handler returns. */
static void finish_with(void (*work)(void *), struct arrival *arrival)
{
    mask_block_all();
    own_stack_call(work, arrival);
}

unsigned delivery_handlers_called(void)
{
    return LOAD(handlers_called);
}

static void call_program(const struct disposition *action, const struct arrival *arrival)
{
    handlers_called++;
    if (is_fault(arrival->number, arrival->info))
        handled_fault_pc = arch_interrupted_pc(arrival->context);
    if (disposition_defers_at_entry(arrival->number, action->flags) &&
        !(action->mask & mask_of(arrival->number)))
        mask_change(SIG_UNBLOCK, mask_of(arrival->number));
    struct virtual_mask before =
        virtual_mask_enter_handler(action->mask, mask_from_set(&arrival->context->uc_sigmask));
    bool hides_stack = signal_stack_enter_handler(arrival->context);
    /* The kernel too passes all three arguments to any handler. */
    ((void (*)(int, siginfo_t *, void *))(void (*)(void))action->handler)(
        arrival->number, arrival->info, arrival->context);
    if (hides_stack)
        signal_stack_leave_handler(arrival->context);
    virtual_mask_leave_handler(before);
}

/* If abort's signal does not end the process, abort ends it in a way that we cannot see. */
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
    bool is_handled = disposition_is_handler(disposition_read(number, false).handler);
    return is_handled ? signal_stack_move_frame(number, context, sp) : 0;
}

/* Does what the kernel would with the program's action and the mask that it believes in. */
static void deliver(struct arrival *arrival)
{
    int number = arrival->number;
    bool is_virtually_blocked =
        virtual_mask_under(mask_from_set(&arrival->context->uc_sigmask)) & mask_of(number);
    struct disposition action = disposition_read(number, !is_virtually_blocked);
    bool is_handled = disposition_is_handler(action.handler);
    if (number == plan.dump_signal && !is_handled)
        return;
    bool is_fatal =
        is_fault(number, arrival->info)
            ? is_virtually_blocked || !is_handled
            : !is_virtually_blocked && action.handler == SIG_DFL && default_is_fatal(number);
    if (is_fatal) {
        finish_with(end_process, arrival);
        return;
    }
    bool is_abort = may_be_abort(number, arrival->info);
    if (is_abort && is_handled && !is_virtually_blocked &&
        plan.keeps_abort_open) /* the handler may abort again */
        profile_write(false);
    if (is_virtually_blocked)
        finish_with(postpone, arrival);
    else if (is_handled)
        call_program(&action, arrival);
    if (is_abort)
        profile_before_unseen_end();
}

void signal_handle(int number, siginfo_t *info, void *context)
{
    if (!info || !context) /* a host program's handler has chained to ours without them */
        return;
    areas_leave(info, context);
    struct arrival arrival = {number, info, context};
    if (is_sample(number, info)) {
        if (number != clocks_signal())
            finish_with(leave_old_signal, &arrival);
        else if (ARCH_TRUSTS_HANDLER_MASK) /* its action blocks all signals */
            own_stack_call(take_sample, &arrival);
        else
            finish_with(take_sample, &arrival);
    } else if (signal_stack_has_overflowed()) {
        finish_with(end_process, &arrival);
    } else if (interrupts_move(context)) { /* a fault here means no room for the frame */
        finish_with(is_fault(number, info) ? end_process : send_back, &arrival);
    } else {
        receive_sent_back(number);
        if (number == plan.dump_signal)
            profile_write(threads_first() && threads_first()->next);
        deliver(&arrival);
    }
}

void delivery_start(const struct settings *settings, bool is_guest)
{
    plan = (struct disposition_plan){
        .sample_signal = clocks_signal(),
        .dump_signal = settings->dump_signal,
        .fatal = settings->catch_signals && !is_guest ? mask_of_fatal() : 0,
        .is_guest = is_guest,
        .keeps_abort_open = !libc_abort_unblocks_first(),
    };
    struct image image;
    const struct module *own = modules_find((uintptr_t)signal_handle, &image);
    if (own)
        runtime_code = (struct code_range){own->profiler_code.low + image.bias,
                                           own->profiler_code.high + image.bias};
    disposition_start(&plan);
}
