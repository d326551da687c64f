#include "crt/signal/stack.h"

#include "libmcount/base/pages.h"

#include <sys/mman.h>

/* Roomy, since a program's SA_ONSTACK handlers run here too. The guard is whole pages on any CPU.
 */
enum { STACK_BYTES = 192 << 10, GUARD_BYTES = 64 << 10 };

void signal_stack_install(struct thread *thread)
{
    if (!thread->signal_stack) {
        char *memory = pages_get_inherited(GUARD_BYTES + STACK_BYTES);
        if (!memory)
            return;
        SYS(mprotect, memory, GUARD_BYTES, PROT_NONE);
        thread->signal_stack = memory + GUARD_BYTES;
    }
    stack_t now = {0};
    stack_t ours = {.ss_sp = thread->signal_stack, .ss_size = STACK_BYTES};
    if (SYS(sigaltstack, NULL, &now) == 0 && (now.ss_flags & SS_DISABLE))
        SYS(sigaltstack, &ours, NULL);
}

int signal_stack_change(const stack_t *stack, stack_t *old)
{
    void *ours = thread_current() ? thread_current()->signal_stack : NULL;
    int result = (int)SYS(sigaltstack, stack, old);
    if (result < 0 || !ours)
        return result;
    if (old && old->ss_sp == ours)
        *old = (stack_t){.ss_flags = SS_DISABLE};
    if (stack)
        signal_stack_install(thread_current());
    return 0;
}
