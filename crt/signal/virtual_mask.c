#include "crt/signal/virtual_mask.h"

#include "crt/signal/disposition.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/entry/sampler.h"

/* The kernel's mask also changes where we cannot see it: when a handler returns, and in siglongjmp
 * and swapcontext. So `signals` count as virtually blocked only while those in `along_with` are
 * still really blocked. That is right whenever a program blocks ours as part of a larger set. */
static THREAD_LOCAL struct virtual_mask virtual_mask;

/* The pid of a child of vfork that now uses its real mask. It must not change `virtual_mask`, which
 * it shares with its parent. */
static THREAD_LOCAL int exposed_by_child;

signal_mask virtual_mask_under(signal_mask real)
{
    return (real & virtual_mask.along_with) == virtual_mask.along_with ? virtual_mask.signals : 0;
}

static void remember(signal_mask believed, signal_mask real)
{
    signal_mask signals = believed & ~real;
    if (signals || virtual_mask_under(real)) {
        virtual_mask.signals = signals;
        virtual_mask.along_with = real & mask_of_classic();
    }
}

signal_mask virtual_mask_review(signal_mask real, signal_mask to_open)
{
    signal_mask kept_open = disposition_kept_open(); /* first, as another thread may change both */
    if (sampler_has_old_signal()) {
        sampler_renew_clocks();
        kept_open = disposition_kept_open();
        to_open |= mask_of(clocks_signal());
    }
    signal_mask believed = real | virtual_mask_under(real);
    real = believed & ~((virtual_mask_under(real) | to_open) & kept_open);
    remember(believed, real);
    return real;
}

void virtual_mask_renew(void)
{
    if ((virtual_mask.signals || sampler_has_old_signal()) && recorder_is_here())
        mask_restore(virtual_mask_review(mask_block_all(), 0));
}

static signal_mask apply(int how, signal_mask to, signal_mask change)
{
    return how == SIG_BLOCK ? to | change : how == SIG_UNBLOCK ? to & ~change : change;
}

signal_mask virtual_mask_change(int how, const signal_mask *mask)
{
    signal_mask kept_open = disposition_kept_open();
    if (sampler_has_old_signal()) {
        virtual_mask_renew();
        kept_open = disposition_kept_open();
    }
    how = mask ? how : SIG_BLOCK;
    signal_mask asked = mask ? *mask & ~(mask_of_unblockable() | mask_of_reserved()) : 0;
    signal_mask open = how == SIG_UNBLOCK ? 0 : asked & kept_open;
    bool concerns_us = mask && (open || virtual_mask.signals);
    if (concerns_us && !recorder_is_here()) {
        virtual_mask_expose();
        exposed_by_child = sys_pid();
        return mask_change(how, asked);
    }

    signal_mask real = mask_change(how, asked & ~open);
    signal_mask believed = real | virtual_mask_under(real);
    if (!concerns_us)
        return believed;
    signal_mask now = apply(how, real, asked & ~open);
    /* A fault that is wrongly taken for virtually blocked would end the process. So it is really
     * blocked, unless this call also blocks another signal, whose unblocking we can detect. */
    signal_mask new_faults = open & mask_of_faults() & ~believed;
    if (new_faults && !(now & ~real & mask_of_classic())) {
        mask_change(SIG_BLOCK, new_faults);
        now |= new_faults;
    }
    remember(apply(how, believed, asked), now);
    return believed;
}

void virtual_mask_expose(void)
{
    if (virtual_mask.signals && exposed_by_child != sys_pid())
        mask_change(SIG_BLOCK, virtual_mask_under(mask_change(SIG_BLOCK, 0)));
}

struct virtual_mask virtual_mask_enter_handler(signal_mask mask, signal_mask interrupted)
{
    struct virtual_mask before = virtual_mask;
    if (!virtual_mask_under(interrupted)) /* or the handler's mask would revive them */
        virtual_mask.signals = 0;
    mask &= mask_of_faults() | mask_of(SIGABRT) | mask_of(clocks_signal());
    if (mask) {
        signal_mask real = mask_change(SIG_BLOCK, 0);
        remember(real | virtual_mask_under(real) | mask, real);
    }
    return before;
}

void virtual_mask_leave_handler(struct virtual_mask before)
{
    virtual_mask = before;
}

/* The sampling signal stays open: if it became pending here, it would end the wait at once. */
struct virtual_mask virtual_mask_begin_wait(void)
{
    struct virtual_mask before = virtual_mask;
    if (virtual_mask.signals) {
        before.signals = virtual_mask_under(mask_change(SIG_BLOCK, 0));
        mask_change(SIG_BLOCK, before.signals & ~mask_of(clocks_signal()));
        virtual_mask.signals = 0;
    }
    return before;
}

void virtual_mask_end_wait(struct virtual_mask before)
{
    virtual_mask = before;
    virtual_mask_renew();
}

void virtual_mask_forget(int number)
{
    virtual_mask.signals &= ~mask_of(number);
}
