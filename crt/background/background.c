#include "crt/background/background.h"

#include "crt/background/worker.h"
#include "crt/capabilities.h"
#include "crt/live/live.h"
#include "crt/next.h"
#include "crt/thread_exit.h"
#include "libmcount/base/message.h"
#include "libmcount/source/waits.h"

#include <fcntl.h>
#include <stdlib.h>

#define POLL_NS (20 * NS_PER_MS)

enum { STACK_BYTES = 512 << 10 };

static struct worker worker;
static pthread_t worker_thread;
static int worker_pid; /* the worker's process; a child that ran no fork handlers has no worker */
static pthread_key_t starter_key; /* its destructor runs when the worker's creator ends */
static bool has_key;

/* The stack is small, because the program may lock all memory. If the program's thread-local data
 * does not fit in it, the default size is used. */
static int start_thread(__typeof__(pthread_create) *create, pthread_t *thread,
                        void *(*function)(void *))
{
    signal_mask mask = mask_change(SIG_BLOCK, ~mask_of_reserved());
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int error = create(thread, &attributes, function, &worker);
    pthread_attr_destroy(&attributes);
    error = error == EINVAL ? create(thread, NULL, function, &worker) : error;
    mask_restore(mask);
    return error;
}

static bool knows_a_living_thread(void)
{
    int pid = sys_pid();
    for (struct thread *thread = threads_first(); thread; thread = thread->next) {
        int tid = LOAD(thread->tid);
        if (tid != pid && tid != sys_tid() && tid != LOAD(worker.tid) &&
            SYS(tgkill, pid, tid, 0) == 0)
            return true;
    }
    return false;
}

/* /proc/self/exe can be read for as long as the main thread lives. After that, the threads are
 * counted by the links of /proc/self/task. Threads that the kernel has added, as for io_uring, keep
 * no process alive. Counting them opens descriptors, which the program's threads could notice, so
 * it is done last. */
static bool program_has_threads(void)
{
    enum { OTHER_LINKS = 5 }; /* "." and "..", the ended main thread, the worker and this thread */
    struct sys_file tasks;
    char unused;
    if (SYS(readlinkat, AT_FDCWD, "/proc/self/exe", &unused, 1) >= 0)
        return true;
    return sys_describe("/proc/self/task", 0, &tasks) == 0 && tasks.links > OTHER_LINKS &&
           (knows_a_living_thread() || tasks.links > OTHER_LINKS + tasks_of_kernel());
}

/* Waking a worker that serves readers takes a signal. False if none can be queued. */
static bool stop_worker(void)
{
    event_set(&worker.must_stop);
    return live_wake() && next()->own_pthread_join(worker_thread, NULL) == 0;
}

static void *run_last_thread(void *unused)
{
    (void)unused;
    while (program_has_threads())
        sys_sleep_ns(POLL_NS);
    /* If the worker cannot be stopped, exit ends it. That is safe only if /proc has shown that the
     * program's threads are gone. */
    for (; !stop_worker(); sys_sleep_ns(POLL_NS))
        if (sys_describe("/proc/self/task", 0, &(struct sys_file){0}) == 0)
            exit(0);
    return NULL;
}

/* After pthread_exit in main, the process ends with its last thread, which runs the exit handlers.
 * The worker would keep it alive for ever, and cannot run those handlers without the program's
 * descriptors. So a new thread waits for the program's threads, stops the worker, and ends last. */
static void on_starter_exit(void *unused)
{
    (void)unused;
    pthread_t thread;
    if (EXCHANGE(worker_pid, 0) != sys_pid())
        return;
    waits_stop_watching();
    if (start_thread(next()->pthread_create, &thread, run_last_thread) == 0)
        pthread_detach(thread);
    else
        stop_worker();
}

static void complain(const char *what, int error)
{
    if (worker.settings->interval_ns)
        message("ignoring MCOUNT_INTERVAL: cannot %s: %s", what, message_for_error(error));
    if (live_is_on())
        message("ignoring MCOUNT_LIVE: cannot %s: %s", what, message_for_error(error));
    if (waits_are_on())
        message("MCOUNT_WALL finds no stacks: cannot %s: %s", what, message_for_error(error));
}

static void start_worker(void)
{
    worker = (struct worker){.settings = worker.settings};
    int error = pthread_setspecific(starter_key, &starter_key);
    error = error ? error : start_thread(next()->own_pthread_create, &worker_thread, worker_run);
    worker_pid = error ? 0 : sys_pid();
    if (error) {
        complain("start a thread", error);
        return;
    }
    capabilities_share_with(worker_thread);
    /* The program must not go on until the worker has opened this thread's files in /proc, which a
     * change of user would forbid, and has found the live readers, who need the first calls too. */
    if (waits_are_on() || live_is_on())
        event_await(&worker.is_ready, NS_PER_SECOND);
    if (LOAD(worker.live_error))
        message("ignoring MCOUNT_LIVE: cannot open a socket that the program does not see: %s",
                message_for_error(-worker.live_error));
}

void background_after_fork(void)
{
    if (has_key)
        start_worker();
}

void background_start(const struct settings *settings)
{
    worker.settings = settings;
    if (settings->interval_ns == 0 && !waits_are_on() && !live_is_on())
        return;
    int error = thread_exit_make_key(&starter_key, on_starter_exit);
    has_key = !error;
    if (error)
        complain("make a thread key", error);
    background_after_fork();
}
