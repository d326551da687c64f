#include "crt/background.h"

#include "crt/capabilities.h"
#include "crt/checkpoint.h"
#include "crt/live/live.h"
#include "crt/next.h"
#include "crt/profile.h"
#include "crt/thread_exit.h"
#include "libmcount/base/event.h"
#include "libmcount/base/message.h"
#include "libmcount/base/text.h"
#include "libmcount/entry/sampler.h"
#include "libmcount/entry/watcher.h"
#include "libmcount/source/waits.h"
#include "libmcount/thread/recording.h"
#include "libmcount/thread/task.h"
#include "libmcount/thread/thread.h"

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#define NAP_NS (20 * NS_PER_MS)
#define PATIENCE_NS NS_PER_SECOND
#define MEETING_NS NS_PER_SECOND
#define NEVER UINT64_MAX

enum { STACK_BYTES = 512 << 10 };

static uint64_t interval_ns;
static pthread_key_t starter_key;
static bool has_key, is_under_valgrind;
static pthread_t worker;
static int worker_pid; /* a child that ran no fork handlers has none */
static int worker_tid;
static flag is_ready, is_dismissed;
static int live_error; /* the worker has no standard error to tell it on */

/* Gives the calling thread a table of descriptors of its own, with none in it: a copy would keep
 * the program's pipes open. Returns 0, or a negative error number. */
static int leave_descriptors(void)
{
    static const char open_ones[] = "/proc/thread-self/fd";
    if (sys_leave_descriptors_from(0) == 0)
        return 0;
    int refusal = sys_describe(open_ones, 0, &(struct sys_file){0});
    if (refusal || (refusal = (int)SYS(unshare, CLONE_FILES)))
        return refusal;
    SYS(close, 0); /* for the folder, in case no other is free */
    int folder = sys_open(open_ones, O_RDONLY | O_DIRECTORY);
    struct sys_listing listing = {0};
    uint64_t fd = 0;
    for (const char *name; (name = sys_next_name(folder, &listing));)
        if (text_read_number(name, &fd) && (int)fd != folder)
            SYS(close, fd);
    return folder < 0 ? folder : (int)SYS(close, folder);
}

/* Returns false if it cannot. Service managers kill a process for trying, as they would a debugger,
 * and valgrind warns of it. 0, 1 and 2 are free, and are given out in turn. */
static bool borrow_standard_error(void)
{
    if (is_under_valgrind || SYS(prctl, PR_GET_SECCOMP, 0, 0, 0, 0) != 0)
        return false;
    long process = SYS_NUMBERED(SYS_PIDFD_OPEN, sys_pid());
    SYS(dup, process);
    return SYS_NUMBERED(SYS_PIDFD_GETFD, process, STDERR_FILENO) == STDERR_FILENO;
}

/* A thread that has left the descriptors must still be able to say why a writing fails. */
static void write_profile(bool has_own_descriptors)
{
    message_postpone(has_own_descriptors && !borrow_standard_error());
    profile_write(true);
    for (int fd = 0; has_own_descriptors && fd <= STDERR_FILENO; fd++)
        SYS(close, fd);
}

/* Returns when to look next. */
static uint64_t look(void)
{
    uint64_t nap = watcher_look();
    checkpoint_after_look();
    return sys_clock_ns(CLOCK_MONOTONIC) + nap;
}

/* The watcher counts this thread's time, if there is one. */
static void serve(uint64_t most_ns, uint64_t *used_ns)
{
    live_serve(most_ns);
    if (waits_are_on())
        return;
    uint64_t ns = sys_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    signal_mask mask = mask_block_all();
    sampler_record_own(ns > *used_ns ? ns - *used_ns : 0);
    mask_restore(mask);
    *used_ns = ns;
}

/* By CLOCK_MONOTONIC. */
struct agenda {
    uint64_t began_ns, look_ns, write_ns;
};

/* A paused process that is live has no waits to be seen, and wakes us when that changes. But for a
 * while we go on meeting its threads, as it may be about to give up the right to. */
static uint64_t next_due(const struct agenda *agenda, bool is_serving)
{
    bool is_resting = is_serving && (recording_state() & RECORDING_PAUSED) &&
                      agenda->look_ns > agenda->began_ns + MEETING_NS;
    return is_resting || agenda->write_ns < agenda->look_ns ? agenda->write_ns : agenda->look_ns;
}

static void do_what_is_due(struct agenda *agenda, uint64_t now, bool has_own_descriptors)
{
    if (now >= agenda->look_ns)
        agenda->look_ns = look();
    if (now >= agenda->write_ns && !LOAD(is_dismissed)) {
        write_profile(has_own_descriptors);
        agenda->write_ns = sys_clock_ns(CLOCK_MONOTONIC) + interval_ns;
    }
}

static void *work(void *unused)
{
    STORE(worker_tid, sys_tid());
    int refusal = waits_are_on() || live_is_on() ? leave_descriptors() : -ENOTSUP;
    bool has_own_descriptors = refusal == 0;
    uint64_t now = sys_clock_ns(CLOCK_MONOTONIC);
    struct agenda agenda = {now, waits_are_on() ? now + watcher_begin(has_own_descriptors) : NEVER,
                            interval_ns ? now + interval_ns : NEVER};
    if (live_is_on())
        STORE(live_error, has_own_descriptors ? live_open() : refusal);
    bool is_serving = live_is_on() && !live_error;
    event_announce(&is_ready);

    uint64_t used_ns = 0;
    for (uint64_t due;
         !LOAD(is_dismissed) && ((due = next_due(&agenda, is_serving)) != NEVER || is_serving);) {
        now = sys_clock_ns(CLOCK_MONOTONIC);
        uint64_t nap = due > now ? due - now : 0;
        if (is_serving)
            serve(due == NEVER ? NEVER : nap, &used_ns);
        else
            event_await(&is_dismissed, nap);
        do_what_is_due(&agenda, is_serving ? sys_clock_ns(CLOCK_MONOTONIC) : due,
                       has_own_descriptors);
    }
    if (is_serving)
        live_close();
    return unused;
}

/* A small stack, since the program may lock its memory; but its thread-local data must fit there.
 */
static int start_thread(__typeof__(pthread_create) *create, pthread_t *thread,
                        void *(*function)(void *))
{
    signal_mask mask = mask_change(SIG_BLOCK, ~mask_of_reserved());
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int error = create(thread, &attributes, function, NULL);
    pthread_attr_destroy(&attributes);
    error = error == EINVAL ? create(thread, NULL, function, NULL) : error;
    mask_restore(mask);
    return error;
}

static bool has_met_a_living_thread(void)
{
    int pid = sys_pid();
    for (struct thread *thread = threads_first(); thread; thread = thread->next) {
        int tid = LOAD(thread->tid);
        if (tid != pid && tid != sys_tid() && tid != LOAD(worker_tid) &&
            SYS(tgkill, pid, tid, 0) == 0)
            return true;
    }
    return false;
}

/* The folder has two links of its own and one for each thread. An ended main thread is still among
 * them, but has no executable. Two are ours. The kernel's threads do not keep a process alive
 * either. Counting those takes descriptors, so it waits until no known thread could see them. */
static bool program_has_threads(void)
{
    struct sys_file tasks;
    char unused;
    if (SYS(readlinkat, AT_FDCWD, "/proc/self/exe", &unused, 1) >= 0)
        return true;
    return sys_describe("/proc/self/task", 0, &tasks) == 0 && tasks.links > 5 &&
           (has_met_a_living_thread() || tasks.links > 5 + tasks_of_kernel());
}

/* False if it cannot be woken, which takes a queued signal. */
static bool dismiss_worker(void)
{
    event_announce(&is_dismissed);
    return live_wake() && next()->own_pthread_join(worker, NULL) == 0;
}

static void *outlast_program(void *unused)
{
    while (program_has_threads())
        sys_sleep_ns(NAP_NS);
    /* Without /proc we only guess that the program's threads have ended. */
    for (; !dismiss_worker(); sys_sleep_ns(NAP_NS))
        if (sys_describe("/proc/self/task", 0, &(struct sys_file){0}) == 0)
            exit(0);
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
    if (start_thread(next()->pthread_create, &thread, outlast_program) == 0)
        pthread_detach(thread);
    else
        dismiss_worker();
}

static void complain(const char *what, int error)
{
    if (interval_ns)
        message("ignoring MCOUNT_INTERVAL: cannot %s: %s", what, message_for_error(error));
    if (live_is_on())
        message("ignoring MCOUNT_LIVE: cannot %s: %s", what, message_for_error(error));
    if (waits_are_on())
        message("MCOUNT_WALL finds no stacks: cannot %s: %s", what, message_for_error(error));
}

static void start_worker(void)
{
    is_ready = is_dismissed = false;
    live_error = 0;
    int error = pthread_setspecific(starter_key, &starter_key);
    error = error ? error : start_thread(next()->own_pthread_create, &worker, work);
    worker_pid = error ? 0 : sys_pid();
    if (error) {
        complain("start a thread", error);
        return;
    }
    capabilities_share_with(worker);
    /* It opens this thread's files in /proc now, before the program can give up the right to. And
     * it finds the readers, who are to see the first calls too. */
    if (waits_are_on() || live_is_on())
        event_await(&is_ready, PATIENCE_NS);
    if (LOAD(live_error))
        message("ignoring MCOUNT_LIVE: cannot open a socket that the program does not see: %s",
                message_for_error(-live_error));
}

void background_after_fork(void)
{
    if (has_key)
        start_worker();
}

void background_start(const struct settings *settings)
{
    interval_ns = settings->interval_ns;
    is_under_valgrind = settings->is_under_valgrind;
    if (interval_ns == 0 && !waits_are_on() && !live_is_on())
        return;
    int error = thread_exit_make_key(&starter_key, note_starter_end);
    has_key = !error;
    if (error)
        complain("make a thread key", error);
    background_after_fork();
}
