/* The program must not see a descriptor of ours, or be able to close it. An event lives for as long
 * as a page of it is mapped, so that page is the handle, and the descriptor is closed at once.
 * Without one the period cannot be changed: a new period is a new event. */
#include "libmcount/base/helper_thread.h"
#include "libmcount/base/mask.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"
#include "libmcount/clock/clock.h"

#include <fcntl.h>
#include <sys/mman.h>

/* musl comes without the kernel's headers. This is the first version of perf_event_attr. */
struct event_attributes {
    uint32_t type, size;
    uint64_t config, period, sample_type, read_format;
    uint64_t disabled : 1, inherit : 1, pinned : 1, exclusive : 1;
    uint64_t exclude_user : 1, exclude_kernel : 1, exclude_hypervisor : 1, other_flags : 57;
    uint64_t unused[2];
};

enum { TYPE_SOFTWARE = 1, CONFIG_TASK_CLOCK = 1, ANY_CPU = -1, NO_GROUP = -1, CLOSE_ON_EXEC = 8 };

/* The kernel rounds it up to one page. */
enum { MAPPED_BYTES = 1 };

struct opening {
    const struct alarm *alarm;
    uint64_t period_ns;
    uintptr_t page;
    enum tick_cause refusal;
};

static enum tick_cause cause_of(long error)
{
    if (error == -EMFILE || error == -ENFILE || error == -ENOMEM || error == -ESRCH)
        return TICK_RESOURCES;
    if (error != -EACCES && error != -EPERM)
        return TICK_MISSING;
    char text[16] = "";
    uint64_t level = 0;
    sys_read_file("/proc/sys/kernel/perf_event_paranoid", text, sizeof text - 1);
    return text_read_number(text, &level) && level > 2 ? TICK_PARANOID : TICK_POLICY;
}

static void open_event(void *argument)
{
    struct opening *opening = argument;
    struct event_attributes attributes = {.type = TYPE_SOFTWARE,
                                          .size = sizeof attributes,
                                          .config = CONFIG_TASK_CLOCK,
                                          .period = opening->period_ns,
                                          .exclude_kernel = true,
                                          .exclude_hypervisor = true};
    long fd =
        SYS(perf_event_open, &attributes, opening->alarm->tid, ANY_CPU, NO_GROUP, CLOSE_ON_EXEC);
    if (fd < 0) {
        opening->refusal = cause_of(fd);
        return;
    }
    /* O_ASYNC comes last, or the first signal could be a SIGIO. */
    struct f_owner_ex owner = {F_OWNER_TID, opening->alarm->tid};
    bool is_set = SYS(fcntl, fd, F_SETOWN_EX, &owner) == 0 &&
                  SYS(fcntl, fd, F_SETSIG, opening->alarm->signal_number) == 0 &&
                  SYS(fcntl, fd, F_SETFL, O_ASYNC) == 0;
    opening->page =
        is_set ? (uintptr_t)sys_map(NULL, MAPPED_BYTES, PROT_READ, MAP_SHARED, (int)fd) : 0;
    opening->refusal = opening->page ? TICK_NO_CAUSE : is_set ? TICK_RESOURCES : TICK_MISSING;
    SYS(close, fd);
}

unsigned task_clocks_running;

/* A forked child does not inherit the page, and may have something else at its address. */
static void replace_page(struct alarm *alarm, uintptr_t page)
{
    uintptr_t old = EXCHANGE(alarm->handle, page);
    bool had_one = old && alarm->process == sys_pid();
    if (had_one)
        SYS(munmap, old, MAPPED_BYTES);
    FETCH_ADD(task_clocks_running, (page != 0) - had_one);
}

/* One thread at a time. The old event ends only after the new one has begun: the kernel takes many
 * milliseconds to start the only event of the system. */
static struct start_result start(struct alarm *alarm, uint64_t period_ns)
{
    static _Alignas(16) char stack[4 << 10];
    struct opening opening = {alarm, period_ns, 0, TICK_RESOURCES};
    struct helper_job job = {open_event, &opening, stack + sizeof stack, true, 0};
    /* With other threads, a helper opens the event so that they cannot see its descriptor. The
     * folder has two links, plus one for each thread. Without /proc no clock is started, since the
     * program may rely on having only one thread. */
    struct sys_file tasks;
    if (sys_describe("/proc/self/task", 0, &tasks) != 0)
        opening.refusal = TICK_NO_PROC;
    else if (tasks.links == 3)
        open_event(&opening);
    else
        helper_thread_run(&job);
    if (opening.page) {
        replace_page(alarm, opening.page);
        alarm->process = sys_pid();
        STORE(alarm->period_ns, period_ns);
    }
    return (struct start_result){opening.refusal, job.cpu_ns};
}

static void stop(struct alarm *alarm)
{
    STORE(alarm->period_ns, 0);
    replace_page(alarm, 0);
}

static bool attach(struct alarm *alarm, int tid, int signal_number)
{
    bool changes_signal = LOAD(alarm->handle) && alarm->tid == tid;
    stop(alarm);
    bool is_pending = changes_signal && (mask_pending() & mask_of(alarm->signal_number));
    *alarm =
        (struct alarm){tid, signal_number, .late_signal = is_pending ? alarm->signal_number : 0};
    return true;
}

/* Nothing marks these signals as ours, and the program's O_ASYNC descriptors send the same. */
static bool sent(const struct alarm *alarm, const siginfo_t *info, bool is_current)
{
    return info->si_code == POLL_IN &&
           (is_current || (alarm && (info->si_signo == alarm->signal_number ||
                                     info->si_signo == alarm->late_signal)));
}

const struct clock task_clock = {attach, stop, start, stop, sent};
