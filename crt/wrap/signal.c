/* Signal actions, masks and stacks. */
#include "crt/libc.h"
#include "crt/signal/disposition.h"
#include "crt/signal/stack.h"
#include "crt/signal/virtual_mask.h"
#include "crt/wrap/wrap.h"

typedef void (*handler_type)(int);

handler_type bsd_signal(int number, handler_type handler);
handler_type ssignal(int number, handler_type handler);
handler_type sysv_signal(int number, handler_type handler);
handler_type __sysv_signal(int number, handler_type handler);

/* Those for which siginterrupt has turned off the restarting of system calls. */
static _Alignas(8) signal_mask interrupting;

void wrap_expose_signals(void)
{
    virtual_mask_expose();
    disposition_before_program();
}

void wrap_hide_signals(void *unused)
{
    int error = errno;
    (void)unused;
    disposition_after_program();
    virtual_mask_renew();
    errno = error;
}

int wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    int result = disposition_change(number, action, old);
    if (action)
        virtual_mask_renew();
    return result;
}

WRAPPER int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    return wrap_sigaction(number, action, old);
}

static handler_type set_handler(int number, handler_type handler, unsigned flags, signal_mask mask)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags};
    struct sigaction old;
    mask_to_set(mask, &action.sa_mask);
    if (handler == SIG_ERR) {
        errno = EINVAL;
        return SIG_ERR;
    }
    return wrap_sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

WRAPPER handler_type bsd_signal(int number, handler_type handler)
{
    bool restarts = !(LOAD(interrupting) & mask_of(number));
    return set_handler(number, handler, restarts ? SA_RESTART : 0,
                       LIBC_SIGNAL_ADDS_ITSELF_TO_MASK ? mask_of(number) : 0);
}

WRAPPER handler_type signal(int number, handler_type handler) __attribute__((alias("bsd_signal")));
WRAPPER handler_type ssignal(int number, handler_type handler) __attribute__((alias("bsd_signal")));

/* What glibc's header turns signal into under strict ISO C. */
WRAPPER handler_type __sysv_signal(int number, handler_type handler)
{
    return set_handler(number, handler, SA_RESETHAND | SA_NODEFER, 0);
}

WRAPPER handler_type sysv_signal(int number, handler_type handler)
    __attribute__((alias("__sysv_signal")));

WRAPPER int sigignore(int number)
{
    return set_handler(number, SIG_IGN, 0, 0) == SIG_ERR ? -1 : 0;
}

WRAPPER int siginterrupt(int number, int interrupts)
{
    struct sigaction action;
    if (wrap_sigaction(number, NULL, &action) != 0)
        return -1;
    if (interrupts) {
        __atomic_fetch_or(&interrupting, mask_of(number), __ATOMIC_SEQ_CST);
        action.sa_flags &= ~SA_RESTART;
    } else {
        __atomic_fetch_and(&interrupting, ~mask_of(number), __ATOMIC_SEQ_CST);
        action.sa_flags |= SA_RESTART;
    }
    return wrap_sigaction(number, &action, NULL);
}

WRAPPER handler_type sigset(int number, handler_type handler)
{
    struct sigaction old;
    if (handler != SIG_HOLD)
        old.sa_handler = set_handler(number, handler, 0, 0);
    else if (wrap_sigaction(number, NULL, &old) != 0)
        return SIG_ERR;
    if (old.sa_handler == SIG_ERR)
        return SIG_ERR;
    signal_mask mask = mask_of(number);
    bool was_blocked =
        virtual_mask_change(handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, &mask) & mask;
    return was_blocked ? SIG_HOLD : old.sa_handler;
}

static int change_mask(int how, const sigset_t *set, sigset_t *old)
{
    if (set && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK)
        return EINVAL;
    signal_mask mask = set ? mask_from_set(set) : 0;
    signal_mask before = virtual_mask_change(how, set ? &mask : NULL);
    if (old)
        mask_to_set(before, old);
    return 0;
}

WRAPPER int pthread_sigmask(int how, const sigset_t *set, sigset_t *old)
{
    return change_mask(how, set, old);
}

WRAPPER int sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
    return libc_result(-change_mask(how, set, old));
}

WRAPPER int sigaltstack(const stack_t *stack, stack_t *old)
{
    return libc_result(signal_stack_change(stack, old));
}
