#include "crt/background.h"

#include "crt/next.h"
#include "crt/profile.h"
#include "libmcount/base/message.h"
#include "libmcount/entry/watcher.h"
#include "libmcount/source/waits.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#define NAP_NS (20 * NS_PER_MS)
#define PATIENCE_NS (200 * NS_PER_MS)

enum { STACK_BYTES = 512 << 10 };
enum { FUTEX_WAIT_IN_PROCESS = 128, FUTEX_WAKE_IN_PROCESS = 129 };

static uint64_t interval_ns;
static pthread_key_t starter_key;
static bool has_key;
static pthread_t worker;
static int worker_pid; /* a child that ran no fork handlers has none */
static flag is_ready, is_dismissed;

static void wait_for(flag *event, uint64_t most_ns)
{
    struct sys_time patience = sys_time_from_ns(most_ns);
    SYS(futex, event, FUTEX_WAIT_IN_PROCESS, false, &patience);
}

static void announce(flag *event)
{
    STORE(*event, true);
    SYS(futex, event, FUTEX_WAKE_IN_PROCESS, 1);
}

/* Gives the calling thread a table of descriptors of its own, with none in it: a copy would keep
 * the program's pipes open. */
static bool leave_descriptors(void)
{
    enum { UNSHARE_FIRST = 2, MOST_CLOSED_IN_TURN = 1 << 16 };
    if (arch_syscall(SYS_CLOSE_RANGE, 0, -1, UNSHARE_FIRST, 0, 0, 0) == 0)
        return true;
    if (SYS(unshare, CLONE_FILES) != 0)
        return false;
    uint64_t limits[2] = {MOST_CLOSED_IN_TURN, 0};
    SYS(prlimit64, 0, RLIMIT_NOFILE, NULL, limits);
    for (uint64_t fd = 0; fd < limits[0] && fd < MOST_CLOSED_IN_TURN; fd++)
        SYS(close, fd);
    return true;
}

/* A thread that has left the descriptors borrows standard error, to say why a writing fails. */
static void write_profile(bool is_apart)
{
    if (is_apart) { /* 0, 1 and 2 are free, and are given out in turn */
        long process = arch_syscall(SYS_PIDFD_OPEN, sys_pid(), 0, 0, 0, 0, 0);
        SYS(dup, process);
        arch_syscall(SYS_PIDFD_GETFD, process, STDERR_FILENO, 0, 0, 0, 0);
    }
    profile_checkpoint(true);
    for (int fd = 0; is_apart && fd <= STDERR_FILENO; fd++)
        SYS(close, fd);
}

static void *work(void *unused)
{
    bool is_apart = waits_are_on() && leave_descriptors();
    uint64_t nap = waits_are_on() ? watcher_begin(is_apart) : interval_ns;
    announce(&is_ready);
    uint64_t due = sys_clock_ns(CLOCK_MONOTONIC) + interval_ns;
    while (!LOAD(is_dismissed)) {
        uint64_t now = interval_ns ? sys_clock_ns(CLOCK_MONOTONIC) : 0;
        if (interval_ns && now >= due) {
            write_profile(is_apart);
            now = sys_clock_ns(CLOCK_MONOTONIC);
            due = now + interval_ns;
        }
        wait_for(&is_dismissed, interval_ns && due - now < nap ? due - now : nap);
        if (waits_are_on())
            nap = watcher_look();
    }
    return unused;
}

/* A small stack, since the program may lock its memory; but its thread-local data must fit there.
 */
static int start_thread(pthread_t *thread, void *(*function)(void *))
{
    signal_mask mask = mask_change(SIG_BLOCK, ~mask_of_reserved());
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int error = next()->pthread_create(thread, &attributes, function, NULL);
    pthread_attr_destroy(&attributes);
    error = error == EINVAL ? next()->pthread_create(thread, NULL, function, NULL) : error;
    mask_restore(mask);
    return error;
}

/* The folder has two links of its own and one for each thread. An ended main thread is still among
 * them, but has no executable. Two are ours. */
static bool program_has_threads(void)
{
    struct sys_file tasks;
    char unused;
    return sys_describe("/proc/self/task", 0, &tasks) == 0 &&
           (tasks.links > 5 || SYS(readlinkat, AT_FDCWD, "/proc/self/exe", &unused, 1) >= 0);
}

static void dismiss_worker(void)
{
    announce(&is_dismissed);
    pthread_join(worker, NULL);
}

static void *outlast_program(void *unused)
{
    while (program_has_threads())
        sys_sleep_ns(NAP_NS);
    dismiss_worker();
    return unused;
}

/* After pthread_exit in main, the process ends with its last thread, which runs the exit handlers.
 * The worker must not prevent that, nor be that thread: it may not have the program's descriptors.
 * So a thread that has them takes the place of the one that is ending. */
static void note_starter_end(void *unused)
{
    (void)unused;
    pthread_t thread;
    if (EXCHANGE(worker_pid, 0) != sys_pid())
        return;
    waits_end_thread(true);
    if (start_thread(&thread, outlast_program) == 0)
        pthread_detach(thread);
    else
        dismiss_worker();
}

static void complain(const char *what, int error)
{
    if (interval_ns)
        message("ignoring MCOUNT_INTERVAL: cannot %s: %s", what, message_for_error(error));
    if (waits_are_on())
        message("MCOUNT_WALL finds no stacks: cannot %s: %s", what, message_for_error(error));
}

static void start_worker(void)
{
    is_ready = is_dismissed = false;
    int error = pthread_setspecific(starter_key, &starter_key);
    error = error ? error : start_thread(&worker, work);
    worker_pid = error ? 0 : sys_pid();
    if (error)
        complain("start a thread", error);
    /* It opens this thread's files in /proc now, before the program can give up the right to. */
    else if (waits_are_on())
        wait_for(&is_ready, PATIENCE_NS);
}

void background_after_fork(void)
{
    if (has_key)
        start_worker();
}

void background_start(uint64_t ns)
{
    interval_ns = ns;
    if (interval_ns == 0 && !waits_are_on())
        return;
    int error = pthread_key_create(&starter_key, note_starter_end);
    has_key = !error;
    if (error)
        complain("make a thread key", error);
    background_after_fork();
}
