#include "libmcount/entry/holders.h"

#include "libmcount/code/areas.h"
#include "libmcount/source/waits.h"
#include "libmcount/stack/backtrace.h"
#include "libmcount/stack/names.h"

struct look {
    struct stack_context *room;
    uint64_t ns;
    struct watch *watch;
    uint64_t cpu_ns; /* of its thread, before anything else was read */
    struct holding holding;
};

static void charge(const struct stack *found, void *argument)
{
    const struct look *look = argument;
    const struct watch *watch = look->watch;
    if (watch_cpu_ns(watch) != look->cpu_ns)
        return;
    stack_names_enter();
    struct stack stack = *found;
    stack.thread = stack_context_renumber(watch->thread->stack_context, watch->tid, NULL);
    blocking_charge(&look->holding, watch->tid, &stack, look->ns);
    stack_names_leave();
}

/* This leaves the thread's own waits alone, since it is looked at only because it holds a lock. */
static void look_at(struct look *look, const struct awaited *lock)
{
    struct watch *watch = look->watch;
    struct task_place place;
    look->cpu_ns = watch_cpu_ns(watch);
    look->holding = blocking_holding(lock, watch->tid);
    if (look->holding.waiters == 0 || watch->task.tid != watch->tid)
        return;
    if (watch->account.is_waiting && watch->account.cpu_ns == look->cpu_ns) {
        charge(&(struct stack){.frames = watch->wait.frames, .depth = watch->wait.depth}, look);
    } else if (task_find(&watch->task, &place) == 0 && place.state == TASK_WAITS) {
        place.pc = areas_original(place.pc);
        backtrace_of_other(look->room, watch->thread->stack_context, &place, charge, look);
    }
}

static struct watch *watch_of(int tid)
{
    for (const struct thread *thread = threads_first(); thread && tid; thread = thread->next) {
        struct watch *watch = LOAD(thread->watch);
        if (watch && LOAD(watch->tid) == tid)
            return watch;
    }
    return NULL;
}

void holders_look(struct stack_context *room, uint64_t ns)
{
    struct awaited lock;
    for (size_t position = 0; blocking_next_lock(&position, &lock);) {
        struct look look = {room, ns, .watch = watch_of(futex_holder(&lock.futex))};
        if (!look.watch || !lock_try(&look.watch->lock))
            continue;
        if (look.watch->tid)
            look_at(&look, &lock);
        lock_leave(&look.watch->lock);
    }
}
