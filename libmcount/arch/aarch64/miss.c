/* The hook is an ordinary call here, so there is nothing to save on the way into C. */
#include "libmcount/arch/arch.h"

__attribute__((visibility("default"))) void __mcount_miss_v1(uintptr_t caller, uintptr_t callee);

void __mcount_miss_v1(uintptr_t caller, uintptr_t callee)
{
    hook_miss(caller, callee);
}

void arch_call_out(void (*function)(void *), void *argument)
{
    function(argument);
}
