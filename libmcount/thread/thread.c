#include "libmcount/thread/thread.h"

#include "libmcount/base/own_stack.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/sys.h"

#include <errno.h>

/* Each new thread tries this many records, in turn, before it makes one. So records outnumber the
 * most threads alive at once by about a third at most. */
enum { PROBES = 4 };

THREAD_LOCAL struct thread *thread_own;

static struct thread *first;
static struct thread *next_to_probe;
static unsigned claims;
static struct arc_table common_calls;

static struct thread *take_over(int tid)
{
    int pid = sys_pid();
    struct thread *thread = LOAD(next_to_probe);
    for (int probe = 0; probe < PROBES; probe++, thread = thread->next) {
        if (!thread && !(thread = LOAD(first)))
            break;
        STORE(next_to_probe, thread->next);
        int owner = LOAD(thread->tid);
        if (SYS(tgkill, pid, owner, 0) == -ESRCH && SWAP_IF(thread->tid, owner, tid))
            return thread;
    }
    return NULL;
}

/* The thread's own stack lies just below its record. */
static struct thread *make(int tid)
{
    char *memory = pages_get_inherited(OWN_STACK_BYTES + sizeof(struct thread));
    if (!memory)
        return NULL;
    struct thread *thread = (struct thread *)(memory + OWN_STACK_BYTES);
    thread->tid = tid;
    do
        thread->next = LOAD(first);
    while (!SWAP_IF(first, thread->next, thread));
    return thread;
}

struct thread *thread_claim(void)
{
    int tid = sys_tid();
    struct thread *thread = take_over(tid);
    thread_own = thread ? thread : make(tid);
    FETCH_ADD(claims, thread_own != NULL);
    own_stack_give((char *)thread_own);
    return thread_own;
}

unsigned threads_met(void)
{
    return LOAD(claims);
}

struct thread *threads_first(void)
{
    return LOAD(first);
}

struct arc_table *threads_common_calls(void)
{
    return &common_calls;
}

/* Nothing is unmapped: the fork may have come from a signal handler that interrupted the hook. */
void threads_after_fork(void)
{
    struct thread *thread = thread_own;
    first = thread;
    next_to_probe = NULL;
    common_calls = (struct arc_table){0};
    if (!thread)
        return;
    arc_cache_clear(&thread->cache);
    thread->calls = thread->samples = (struct arc_table){0};
    thread->clocks = (struct clocks){0};
    thread->tid = sys_tid();
    thread->next = NULL;
}
