#include "libmcount/thread/thread.h"

#include "libmcount/base/own_stack.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/sys.h"

/* Each new thread tries this many records, in turn, before it makes one. So records outnumber the
 * most threads alive at once by about a third at most. */
enum { PROBES = 4 };

THREAD_LOCAL struct thread *thread_own;

static struct thread *first;
static struct thread *spare; /* of the threads that a fork has left behind; it only shrinks */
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

static void empty(struct thread *thread)
{
    arc_cache_clear(&thread->cache);
    thread->calls = thread->samples = (struct arc_table){0};
    thread->clocks = (struct clocks){0};
}

/* The thread's own stack lies just below its record. */
static struct thread *make(int tid, void (*forget)(struct thread *))
{
    struct thread *thread = NULL;
    while ((thread = LOAD(spare)) && !SWAP_IF(spare, thread, thread->next))
        continue;
    if (thread) {
        empty(thread);
        forget(thread);
    } else {
        char *memory = pages_get_for_thread(OWN_STACK_BYTES + sizeof(struct thread));
        if (!memory)
            return NULL;
        thread = (struct thread *)(memory + OWN_STACK_BYTES);
    }
    thread->tid = tid;
    do
        thread->next = LOAD(first);
    while (!SWAP_IF(first, thread->next, thread));
    return thread;
}

struct thread *thread_claim(void (*forget)(struct thread *))
{
    int tid = sys_tid();
    struct thread *thread = take_over(tid);
    thread_own = thread ? thread : make(tid, forget);
    FETCH_ADD(claims, thread_own != NULL);
    own_stack_give((char *)thread_own);
    return thread_own;
}

unsigned threads_claimed(void)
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

/* The other records are emptied only when they are needed, since most children soon exec. */
void threads_after_fork(void)
{
    struct thread *thread = thread_own, **link = &first;
    while (*link) {
        if (*link == thread)
            *link = thread->next;
        else
            link = &(*link)->next;
    }
    *link = spare;
    spare = first;
    first = thread;
    next_to_probe = NULL;
    common_calls = (struct arc_table){0};
    if (!thread)
        return;
    empty(thread);
    thread->tid = sys_tid();
    thread->next = NULL;
}
