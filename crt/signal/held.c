#include "crt/signal/held.h"

#include "crt/signal/disposition.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/entry/sampler.h"

/* The kernel's mask also changes behind our back: when a handler returns, and in siglongjmp and
 * swapcontext. So signals count as held only while the others that were blocked along with them
 * still are. That is right whenever a program blocks ours as part of a larger set. */
static THREAD_LOCAL struct held held;

/* A child of vfork shares the above with its parent, so it only notes that it has left it behind.
 */
static THREAD_LOCAL int exposed_by_child;

signal_mask held_under(signal_mask real)
{
    return (real & held.along_with) == held.along_with ? held.signals : 0;
}

static void remember(signal_mask believed, signal_mask real)
{
    signal_mask signals = believed & ~real;
    if (signals || held_under(real)) {
        held.signals = signals;
        held.along_with = real & mask_of_classic();
    }
}

signal_mask held_review(signal_mask real, signal_mask to_open)
{
    if (sampler_has_old_signal()) {
        sampler_renew_clocks();
        to_open |= mask_of(clocks_signal());
    }
    signal_mask believed = real | held_under(real);
    real = believed & ~((held_under(real) | to_open) & disposition_kept_open());
    remember(believed, real);
    return real;
}

void held_renew(void)
{
    if ((held.signals || sampler_has_old_signal()) && recorder_is_here())
        mask_restore(held_review(mask_block_all(), 0));
}

static signal_mask apply(int how, signal_mask to, signal_mask change)
{
    return how == SIG_BLOCK ? to | change : how == SIG_UNBLOCK ? to & ~change : change;
}

signal_mask held_change(int how, const signal_mask *mask)
{
    if (sampler_has_old_signal())
        held_renew();
    how = mask ? how : SIG_BLOCK;
    signal_mask asked = mask ? *mask & ~(mask_of_unblockable() | mask_of_reserved()) : 0;
    signal_mask open = how == SIG_UNBLOCK ? 0 : asked & disposition_kept_open();
    bool concerns_us = mask && (open || held.signals);
    if (concerns_us && !recorder_is_here()) {
        held_expose();
        exposed_by_child = sys_pid();
        return mask_change(how, asked);
    }

    signal_mask real = mask_change(how, asked & ~open);
    signal_mask believed = real | held_under(real);
    if (!concerns_us)
        return believed;
    signal_mask now = apply(how, real, asked & ~open);
    /* A fault wrongly thought held would end the process, so there must be another signal whose
     * unblocking will give the change away. */
    signal_mask new_faults = open & mask_of_faults() & ~believed;
    if (new_faults && !(now & ~real & mask_of_classic())) {
        mask_change(SIG_BLOCK, new_faults);
        now |= new_faults;
    }
    remember(apply(how, believed, asked), now);
    return believed;
}

void held_expose(void)
{
    if (held.signals && exposed_by_child != sys_pid())
        mask_change(SIG_BLOCK, held_under(mask_change(SIG_BLOCK, 0)));
}

struct held held_enter_handler(signal_mask mask, signal_mask interrupted)
{
    struct held before = held;
    if (!held_under(interrupted)) /* the handler's mask would bring them back */
        held.signals = 0;
    mask &= mask_of_faults() | mask_of(SIGABRT) | mask_of(clocks_signal());
    if (mask) {
        signal_mask real = mask_change(SIG_BLOCK, 0);
        remember(real | held_under(real) | mask, real);
    }
    return before;
}

void held_leave_handler(struct held before)
{
    held = before;
}

/* A sample that was blocked here would end the wait. */
struct held held_begin_wait(void)
{
    struct held before = held;
    if (held.signals) {
        before.signals = held_under(mask_change(SIG_BLOCK, 0));
        mask_change(SIG_BLOCK, before.signals & ~mask_of(clocks_signal()));
        held.signals = 0;
    }
    return before;
}

void held_end_wait(struct held before)
{
    held = before;
    held_renew();
}

void held_forget(int number)
{
    held.signals &= ~mask_of(number);
}
