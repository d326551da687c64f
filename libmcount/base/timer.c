#include "libmcount/base/timer.h"

#include "libmcount/base/sys.h"

enum { NOTIFY_THREAD = 4 }; /* SIGEV_THREAD_ID */

struct kernel_sigevent {
    const void *value;
    int signal_number, notify, tid;
    char unused[64 - sizeof(void *) - 3 * sizeof(int)];
};

int timer_new(clockid_t clock, int signal_number, const void *value)
{
    struct kernel_sigevent event = {value, signal_number, NOTIFY_THREAD, sys_tid(), {0}};
    int id = 0;
    return SYS(timer_create, clock, &event, &id) == 0 ? id : -1;
}

void timer_set(int id, uint64_t first_ns, uint64_t interval_ns)
{
    struct sys_time times[] = {sys_time_from_ns(interval_ns), sys_time_from_ns(first_ns)};
    SYS(timer_settime, id, 0, times, NULL);
}

int timer_send_later(int signal_number, uint64_t ns)
{
    int id = timer_new(CLOCK_MONOTONIC, signal_number, NULL);
    if (id >= 0)
        timer_set(id, ns, 0);
    return id;
}
