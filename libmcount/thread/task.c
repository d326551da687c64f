#include "libmcount/thread/task.h"

#include "libmcount/arch/unwinding.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/proc_stat.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#include <fcntl.h>

#define TASKS "/proc/self/task"

/* Lower descriptors stay free for brief uses, however many threads there are. */
enum { FIRST_KEPT_DESCRIPTOR = 8 };

void task_become(struct task *task, int tid)
{
    if (task->call_file)
        SYS(close, task->call_file);
    if (task->times_file)
        SYS(close, task->times_file);
    *task = (struct task){.tid = tid};
    if (tid)
        task_find(task, &(struct task_place){0});
}

/* Not cached, since a process in a new pid namespace may mount its own /proc at any time. */
static bool is_proc_of_outer_namespace(void)
{
    char there[48] = "", here[48];
    text_format(here, sizeof here, "%u/task/%u", (unsigned)sys_pid(), (unsigned)sys_tid());
    return SYS(readlinkat, AT_FDCWD, "/proc/thread-self", there, sizeof there - 1) > 0 &&
           !text_equal(there, here);
}

static uint32_t search_for(uint32_t tid)
{
    int folder = sys_open(TASKS, O_RDONLY | O_DIRECTORY);
    if (folder < 0)
        return 0;
    struct sys_listing listing = {0};
    uint64_t number = 0;
    const char *name;
    while ((name = sys_next_name(folder, &listing)) &&
           !(text_read_number(name, &number) && proc_own_id(TASKS, (uint32_t)number) == tid))
        continue;
    SYS(close, folder);
    return name ? (uint32_t)number : 0;
}

/* The thread's id in /proc, or 0. Ids in two pid namespaces keep the same distance while no process
 * starts outside the inner one, so a search is rare. */
static uint32_t number_of(struct task *task)
{
    static uint32_t distance;
    uint32_t tid = (uint32_t)task->tid;
    if (!is_proc_of_outer_namespace())
        return tid;
    if (task->number && proc_own_id(TASKS, task->number) == tid)
        return task->number;
    task->number = proc_own_id(TASKS, tid + distance) == tid ? tid + distance : search_for(tid);
    distance = task->number ? task->number - tid : distance;
    return task->number;
}

/* Returns the length of the text. If `kept` is not NULL, the file stays open there if it can. */
static __attribute__((nonnull(1))) long read_text(struct task *task, const char *name, int *kept,
                                                  char *text, size_t size)
{
    int fd = kept ? *kept : 0;
    bool is_new = fd == 0;
    if (is_new) {
        char path[48];
        text_format(path, sizeof path, TASKS "/%u/%s", number_of(task), name);
        if ((fd = sys_open(path, O_RDONLY)) < 0)
            return fd;
    }
    long length = SYS(pread64, fd, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    if (is_new && kept) {
        int copy = (int)SYS(fcntl, fd, F_DUPFD_CLOEXEC, FIRST_KEPT_DESCRIPTOR);
        *kept = copy > 0 ? copy : 0;
    }
    if (is_new)
        SYS(close, fd);
    return length;
}

/* Some CPUs' kernels give a call's number also for a thread that waits for a page. */
static bool is_after_system_call(uintptr_t pc)
{
#ifdef ARCH_SYSTEM_CALL
    uint32_t instruction = ARCH_SYSTEM_CALL;
    sys_copy(&instruction, pc - sizeof instruction, sizeof instruction);
    return instruction == ARCH_SYSTEM_CALL;
#else
    (void)pc;
    return true;
#endif
}

/* The file has "running"; or the call's number, any arguments, and the two registers. */
int task_find(struct task *task, struct task_place *place)
{
    char text[256] = "";
    long length = read_text(task, "syscall", &task->call_file, text, sizeof text);
    *place = (struct task_place){.state = TASK_RUNS, .call = TASK_NO_CALL};
    if (length <= 0 || text[0] == 'r')
        return length < 0 ? (int)length : 0;
    uint64_t number = 0;
    size_t count = 0;
    for (const char *c = text; *c; c++) {
        if (*c != 'x')
            continue;
        text_read_hexadecimal(c + 1, &number);
        place->sp = place->pc;
        place->pc = (uintptr_t)number;
        if (count < COUNT_OF(place->arguments))
            place->arguments[count++] = place->pc;
    }
    if (text_read_number(text, &number) && is_after_system_call(place->pc))
        place->call = (int)number;
    place->state = place->pc ? TASK_WAITS : TASK_HAS_ENDED;
    return 0;
}

bool task_is_ours(int tid)
{
    return tid > 0 && sys_clock_ns(sys_thread_clock(tid)) > 0;
}

bool task_ready_ns(struct task *task, uint64_t *ns)
{
    char text[80];
    if (read_text(task, "schedstat", &task->times_file, text, sizeof text) <= 0)
        return false;
    const char *rest = text_read_number(text, ns); /* the time on a CPU */
    return rest && *rest == ' ' && text_read_number(rest + 1, ns);
}

bool task_name(struct task *task, char name[TASK_NAME_BYTES])
{
    long length = read_text(task, "comm", NULL, name, TASK_NAME_BYTES);
    if (length > 0)
        name[length - 1] = '\0'; /* the end of the line */
    return length > 0;
}

static bool is_of_kernel(const char *name)
{
    enum { PF_IO_WORKER = 0x10, PF_USER_WORKER = 0x4000 };
    uint64_t tid;
    struct proc_stat stat;
    return text_read_number(name, &tid) && proc_stat_read((uint32_t)tid, &stat) &&
           (stat.flags & (PF_IO_WORKER | PF_USER_WORKER));
}

unsigned tasks_of_kernel(void)
{
    int folder = sys_open(TASKS, O_RDONLY | O_DIRECTORY);
    if (folder < 0)
        return 0;
    struct sys_listing listing = {0};
    unsigned count = 0;
    for (const char *name; (name = sys_next_name(folder, &listing));)
        count += is_of_kernel(name);
    SYS(close, folder);
    return count;
}

const char *task_call_name(int call)
{
    static const struct {
        int number;
        char name[32];
    } calls[] = {
#define CALL(name) {SYS_##name, #name},
#include "system-calls.inc"
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (calls[i].number == call)
            return calls[i].name;
    return NULL;
}
