#include "libmcount/base/own_stack.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/mask.h"
#include "libmcount/base/pages.h"

static THREAD_LOCAL char *threads_top;
static THREAD_LOCAL bool is_in_use;
static bool stays;

void own_stack_disable(void)
{
    stays = true;
}

void own_stack_give(char *top)
{
    threads_top = top;
}

void own_stack_call(void (*work)(void *), void *argument)
{
    bool moves = !is_in_use && !stays;
    char *borrowed = moves && !threads_top ? pages_get_inherited(OWN_STACK_BYTES) : NULL;
    char *top = borrowed ? borrowed + OWN_STACK_BYTES : threads_top;
    if (!moves || !top) {
        work(argument);
        return;
    }
    is_in_use = true;
    char selector = dispatch_open(); /* a helper thread shares this thread's selector */
    arch_call_on_stack(work, argument, top);
    dispatch_close(selector);
    is_in_use = false;
    pages_put(borrowed, OWN_STACK_BYTES);
}

void own_stack_run(void (*work)(void *), void *argument)
{
    signal_mask mask = mask_block_all();
    own_stack_call(work, argument);
    mask_restore(mask);
}

void own_stack_borrow(void (*work)(void *), void *argument)
{
    signal_mask mask = mask_block_all();
    char *memory = stays ? NULL : pages_get_inherited(OWN_STACK_BYTES);
    if (memory)
        arch_call_on_stack(work, argument, memory + OWN_STACK_BYTES);
    else
        work(argument);
    pages_put(memory, OWN_STACK_BYTES);
    mask_restore(mask);
}
