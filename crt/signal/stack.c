#include "crt/signal/stack.h"

#include "libmcount/base/pages.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/unwind/probe.h"

#include <errno.h>
#include <limits.h>

/* Room for the frames of all signals at once. */
enum { STACK_BYTES = 256 << 10 };

/* SS_AUTODISARM: while a handler runs, the thread has no alternate stack. */
enum { DISARMS = INT_MIN };

/* The most that any CPU asks for: the alignment of a frame, and the room that an interrupted
 * function may be using below its stack pointer. */
enum { FRAME_ALIGNMENT = 64, RED_ZONE_BYTES = 128 };

/* The stack that the program has set. Its size is 0 if there is none. */
static THREAD_LOCAL stack_t programs;

static THREAD_LOCAL bool has_overflowed, runs_programs_handler;
static bool is_lent, frames_stay;

static stack_t own_stack(void)
{
    void *memory = thread_current() ? thread_current()->signal_stack : NULL;
    return (stack_t){.ss_sp = memory, .ss_size = memory ? STACK_BYTES : 0};
}

static bool holds(stack_t stack, uintptr_t address)
{
    return address - (uintptr_t)stack.ss_sp - 1 < stack.ss_size;
}

static uintptr_t top_of(stack_t stack)
{
    return (uintptr_t)stack.ss_sp + stack.ss_size;
}

bool signal_stack_is_programs(uintptr_t address)
{
    return holds(programs, address);
}

static void install_own(void)
{
    stack_t now = {0};
    stack_t ours = own_stack();
    if (ours.ss_sp && SYS(sigaltstack, NULL, &now) == 0 &&
        ((now.ss_flags & SS_DISABLE) || now.ss_sp == programs.ss_sp))
        SYS(sigaltstack, &ours, NULL);
}

void signal_stack_install(struct thread *thread)
{
    if (!thread->signal_stack)
        thread->signal_stack = pages_get_for_stack(STACK_BYTES);
    install_own();
}

/* Whether the kernel would say that `sp` is on the program's alternate stack. */
static bool is_on_programs(uintptr_t sp)
{
    return holds(programs, sp) && !(programs.ss_flags & DISARMS);
}

/* Records the program's stack. The stores are ordered so that a handler may come at any moment. */
static void believe(stack_t stack)
{
    size_t size = stack.ss_flags & SS_DISABLE ? 0 : stack.ss_size;
    if (stack.ss_sp != programs.ss_sp)
        programs.ss_size = 0;
    HANDLER_FENCE();
    programs.ss_sp = size ? stack.ss_sp : NULL;
    programs.ss_flags = size ? stack.ss_flags & DISARMS : 0;
    HANDLER_FENCE();
    programs.ss_size = size;
}

static stack_t believed(void)
{
    return programs.ss_size ? programs : (stack_t){.ss_flags = SS_DISABLE};
}

/* The kernel is given the program's stack for a moment, so that it validates the arguments. */
static int change(const stack_t *stack, stack_t *old, bool is_vfork_child)
{
    bool is_on_it = is_on_programs((uintptr_t)__builtin_frame_address(0));
    int result = stack && is_on_it ? -EPERM : (int)SYS(sigaltstack, stack, old);
    if (result < 0)
        return result;
    if (old->ss_sp && old->ss_sp == own_stack().ss_sp) {
        *old = believed();
        old->ss_flags |= is_on_it ? SS_ONSTACK : 0;
    }
    if (stack && !is_vfork_child) {
        believe(*stack);
        install_own();
    }
    return 0;
}

int signal_stack_change(const stack_t *stack, stack_t *old)
{
    stack_t wanted = stack ? *stack : (stack_t){0};
    stack_t before = {0};
    bool is_vfork_child = recorder_pid() != 0 && !recorder_is_here();
    signal_mask mask = mask_block_all();
    int result = change(stack ? &wanted : NULL, &before, is_vfork_child);
    mask_restore(mask);
    if (result == 0 && old)
        *old = before;
    return result;
}

void signal_stack_lend(void)
{
    STORE(is_lent, true);
}

void signal_stack_keep_frames(void)
{
    frames_stay = true;
}

static bool is_mapped(uintptr_t low, uintptr_t high)
{
    for (uintptr_t at = low; at < high; at = (at | (PROBE_PAGE_BYTES - 1)) + 1)
        if (sys_try_address(at) == -EFAULT)
            return false;
    return low < high;
}

/* Not memcpy: delivery.c recognises an interrupted move by a program counter in our own code. */
static void copy_words(uintptr_t to, uintptr_t from, size_t size)
{
    for (size_t i = 0; i < size / sizeof(uintptr_t); i++)
        ((volatile uintptr_t *)to)[i] = ((const uintptr_t *)from)[i];
}

/* A frame stays if another handler has called ours, since that one's frames cannot be moved. It
 * also stays if it interrupted something on our stack, or if the program's is too small for it. */
uintptr_t signal_stack_move_frame(int number, ucontext_t *context, uintptr_t sp)
{
    stack_t ours = own_stack();
    uintptr_t interrupted = arch_interrupted_sp(context);
    if (frames_stay || sp != arch_signal_frame(context) || !holds(ours, sp) ||
        holds(ours, interrupted) || (!programs.ss_size && LOAD(is_lent)))
        return 0;
    bool changes_stack = programs.ss_size && !holds(programs, interrupted);
    uintptr_t top = changes_stack ? top_of(programs) : interrupted - RED_ZONE_BYTES;
    uintptr_t distance = (top & -FRAME_ALIGNMENT) - top_of(ours);
    if (programs.ss_size && !holds(programs, sp + distance))
        return 0;
    /* For any other signal the copying itself will fault. */
    has_overflowed = !programs.ss_size && number == SIGSEGV && !is_mapped(sp + distance, top);
    if (has_overflowed)
        return 0;
    copy_words(sp + distance, sp, top_of(ours) - sp);
    arch_context_moved((ucontext_t *)((uintptr_t)context + distance), top_of(ours) + distance,
                       distance);
    return distance;
}

bool signal_stack_has_overflowed(void)
{
    return has_overflowed;
}

bool signal_stack_was_in_use(const ucontext_t *context)
{
    return holds(own_stack(), arch_interrupted_sp(context)) && !runs_programs_handler;
}

bool signal_stack_enter_handler(ucontext_t *context)
{
    stack_t ours = own_stack();
    runs_programs_handler = holds(ours, (uintptr_t)context);
    if (!ours.ss_sp || context->uc_stack.ss_sp != ours.ss_sp ||
        (!programs.ss_size && LOAD(is_lent)))
        return false;
    context->uc_stack = believed();
    if (programs.ss_flags & DISARMS)
        programs.ss_size = 0;
    return true;
}

/* On return, the kernel sets the thread's alternate stack from the context. A fiber may have moved
 * the handler to another thread, so this puts in the present thread's stack. */
void signal_stack_leave_handler(ucontext_t *context)
{
    stack_t ours = own_stack();
    runs_programs_handler = holds(ours, arch_interrupted_sp(context));
    if (!is_on_programs(arch_interrupted_sp(context)))
        believe(context->uc_stack);
    if (ours.ss_sp)
        context->uc_stack = ours;
}
