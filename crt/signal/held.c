#include "crt/signal/held.h"

#include "crt/signal/disposition.h"
#include "libmcount/record/recorder.h"

/* The kernel's mask also changes behind our back: when a handler returns, and in siglongjmp and
 * swapcontext. So signals count as held only while the others that were blocked along with them
 * still are. That is right whenever a program blocks ours as part of a larger set. */
static THREAD_LOCAL struct held held;

signal_mask held_under(signal_mask real)
{
    return (real & held.along_with) == held.along_with ? held.signals : 0;
}

static void remember(signal_mask believed, signal_mask real)
{
    signal_mask signals = believed & ~real;
    if (signals || held_under(real)) {
        held.signals = signals;
        held.along_with = real & (mask_of(32) - 1); /* not all real-time ones can be blocked */
    }
}

signal_mask held_take_over(signal_mask mask)
{
    signal_mask real = mask & ~disposition_kept_open();
    remember(mask | held_under(mask), real);
    return real;
}

static signal_mask apply(int how, signal_mask to, signal_mask change)
{
    return how == SIG_BLOCK ? to | change : how == SIG_UNBLOCK ? to & ~change : change;
}

signal_mask held_change(int how, const signal_mask *mask)
{
    how = mask ? how : SIG_BLOCK;
    signal_mask asked = mask ? *mask & ~(mask_of_unblockable() | mask_of_reserved()) : 0;
    signal_mask open = how == SIG_UNBLOCK ? 0 : asked & disposition_kept_open();
    bool concerns_us = mask && (open || held.signals) && recorder_is_here();
    signal_mask given = concerns_us ? asked & ~open : asked;

    signal_mask real = mask_change(how, given);
    signal_mask believed = real | held_under(real);
    if (concerns_us)
        remember(apply(how, believed, asked), apply(how, real, given));
    return believed;
}

void held_expose(void)
{
    if (held.signals)
        mask_change(SIG_BLOCK, held_under(mask_change(SIG_BLOCK, 0)));
}

void held_renew(void)
{
    if (!held.signals || !recorder_is_here())
        return;
    signal_mask mask = mask_block_all();
    mask_restore(held_take_over(mask | held_under(mask)));
}

struct held held_enter_handler(signal_mask mask)
{
    struct held before = held;
    signal_mask real = mask_change(SIG_BLOCK, 0);
    remember(real | held_under(real) | (mask & mask_of_faults()), real);
    return before;
}

void held_leave_handler(struct held before)
{
    held = before;
}

void held_forget(int number)
{
    held.signals &= ~mask_of(number);
}
