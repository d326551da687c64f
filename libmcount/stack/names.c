#include "libmcount/stack/names.h"

#include "libmcount/base/lock.h"
#include "libmcount/base/pages.h"
#include "libmcount/thread/thread_names.h"

static struct name_table *table;

/* A sweep needs the names to itself. It takes the lock, sets `is_wanted` and waits for 0 users. */
static struct lock lock;
static flag is_wanted;
static unsigned users;

bool stack_names_start(void)
{
    table = pages_get_inherited(sizeof *table);
    if (table)
        name_table_start(table);
    return table;
}

void stack_names_enter(void)
{
    for (FETCH_ADD(users, 1); __atomic_load_n(&is_wanted, __ATOMIC_SEQ_CST); FETCH_ADD(users, 1)) {
        stack_names_leave();
        lock_enter(&lock);
        lock_leave(&lock);
    }
}

void stack_names_leave(void)
{
    FETCH_ADD(users, -1);
}

static void exclude_users(void)
{
    lock_enter(&lock);
    (void)EXCHANGE(is_wanted, true);
    while (__atomic_load_n(&users, __ATOMIC_SEQ_CST) > 0)
        sys_sleep_ns(NS_PER_MS / 100);
}

static void admit_users(void)
{
    STORE(is_wanted, false);
    lock_leave(&lock);
}

frame_id stack_names_intern(frame_id site, const char *text, size_t length)
{
    return name_table_intern(table, site, text, length);
}

const struct name *stack_names_at(frame_id frame)
{
    return &table->names[frame - FRAME_FIRST_NAME];
}

bool stack_names_begin_sweep(void)
{
    if (!table || (LOAD(table->slots.taken) < NAME_TABLE_NAMES / 64 &&
                   thread_names_taken() < THREADS_NUMBERED / 64))
        return false;
    exclude_users();
    slots_unmark_all(&table->slots);
    thread_names_unmark_all();
    admit_users();
    return true;
}

void stack_names_keep(const struct stack *stack)
{
    thread_names_keep(stack->thread);
    for (uint32_t i = 0; i < stack->depth; i++)
        if (stack->frames[i] - FRAME_FIRST_NAME < NAME_TABLE_NAMES)
            slots_keep(&table->slots, stack->frames[i] - FRAME_FIRST_NAME);
}

void stack_names_end_sweep(void)
{
    exclude_users();
    name_table_sweep(table);
    thread_names_sweep();
    admit_users();
}

/* A child has none of its parent's threads. Labels are left for its first sweep. */
void stack_names_after_fork(void)
{
    users = 0;
    is_wanted = false;
    if (!table)
        return;
    thread_names_unmark_all();
    thread_names_sweep();
}
