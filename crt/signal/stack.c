#include "crt/signal/stack.h"

#include "libmcount/base/pages.h"
#include "libmcount/entry/recorder.h"

#include <errno.h>
#include <sys/mman.h>

/* Roomy, since an SA_ONSTACK handler runs here if its thread has set no stack. The guard is whole
 * pages on any CPU. */
enum { STACK_BYTES = 192 << 10, GUARD_BYTES = 64 << 10 };

/* The most that any CPU asks for: the alignment of a frame, and the room that an interrupted
 * function may be using below its stack pointer. */
enum { FRAME_ALIGNMENT = 64, RED_ZONE_BYTES = 128 };

/* The stack that the program has set. Its size is 0 if there is none, or if it has flags such as
 * SS_AUTODISARM: the kernel is given such a stack for real. */
static THREAD_LOCAL stack_t programs;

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

static void take_place(void)
{
    stack_t now = {0};
    stack_t ours = own_stack();
    if (ours.ss_sp && SYS(sigaltstack, NULL, &now) == 0 &&
        ((now.ss_flags & SS_DISABLE) || now.ss_sp == programs.ss_sp))
        SYS(sigaltstack, &ours, NULL);
}

void signal_stack_install(struct thread *thread)
{
    if (!thread->signal_stack) {
        char *memory = pages_get_inherited(GUARD_BYTES + STACK_BYTES);
        if (!memory)
            return;
        SYS(mprotect, memory, GUARD_BYTES, PROT_NONE);
        thread->signal_stack = memory + GUARD_BYTES;
    }
    take_place();
}

/* The kernel is given the program's stack for a moment, so that it is the one to judge it. */
static int change(const stack_t *stack, stack_t *old, bool is_vfork_child)
{
    bool is_on_it = holds(programs, (uintptr_t)__builtin_frame_address(0));
    int result = stack && is_on_it ? -EPERM : (int)SYS(sigaltstack, stack, old);
    if (result < 0)
        return result;
    if (old->ss_sp && old->ss_sp == own_stack().ss_sp) {
        *old = programs;
        old->ss_flags = !programs.ss_size ? SS_DISABLE : is_on_it ? SS_ONSTACK : 0;
    }
    if (stack && !is_vfork_child) {
        programs = stack->ss_flags & ~SS_ONSTACK ? (stack_t){0} : *stack;
        take_place();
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

/* A frame stays if another handler has called ours, since that one's frames cannot be moved. It
 * also stays if it interrupted something on our stack, such as this function: the place that it
 * would go to is then taken. */
uintptr_t signal_stack_move_frame(ucontext_t *context, uintptr_t sp)
{
    stack_t ours = own_stack();
    uintptr_t interrupted = arch_interrupted_sp(context);
    if (!programs.ss_size || sp != arch_signal_frame(context) || !holds(ours, sp) ||
        holds(ours, interrupted))
        return 0;
    uintptr_t top = holds(programs, interrupted) ? interrupted - RED_ZONE_BYTES : top_of(programs);
    uintptr_t distance = (top & -FRAME_ALIGNMENT) - top_of(ours);
    if (!holds(programs, sp + distance))
        return 0;
    __builtin_memcpy((void *)(sp + distance), (const void *)sp, top_of(ours) - sp);
    arch_context_moved((ucontext_t *)((uintptr_t)context + distance), top_of(ours) + distance,
                       distance);
    return distance;
}
