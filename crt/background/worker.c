#include "crt/background/worker.h"

#include "crt/background/descriptors.h"
#include "crt/checkpoint.h"
#include "crt/live/live.h"
#include "crt/profile.h"
#include "libmcount/base/message.h"
#include "libmcount/entry/sampler.h"
#include "libmcount/entry/watcher.h"
#include "libmcount/source/waits.h"
#include "libmcount/thread/recording.h"
#include "libmcount/thread/stops.h"

#include <errno.h>

#define NEVER UINT64_MAX

/* The times are by CLOCK_MONOTONIC. */
struct loop {
    struct worker *worker;
    bool has_own_descriptors, is_serving;
    uint64_t began_ns, look_ns, write_ns; /* the last two are when each is next due */
    uint64_t used_ns;                     /* of this thread's CPU time, so far as it is recorded */
};

/* Borrows the program's standard error, for the message if the writing fails. Where that is not
 * possible, another thread prints the message later. valgrind would warn of the attempt. */
static void write_profile(const struct loop *loop)
{
    bool borrows = loop->has_own_descriptors && !loop->worker->settings->is_under_valgrind;
    message_postpone(borrows ? !descriptors_borrow_stderr() : loop->has_own_descriptors);
    profile_write(true);
    if (borrows)
        descriptors_return_stderr();
}

static void serve(struct loop *loop, uint64_t most_ns)
{
    live_serve(most_ns);
    if (waits_are_on()) /* then watcher_look records this thread's CPU time */
        return;
    uint64_t ns = sys_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    signal_mask mask = mask_block_all();
    sampler_record_own(excess(ns, loop->used_ns));
    mask_restore(mask);
    loop->used_ns = ns;
}

static void sleep_for(struct worker *worker, uint64_t ns)
{
    stops_before_sleep(ns);
    event_await(&worker->must_stop, ns);
    stops_check();
}

/* While a live process is paused, looks are skipped; resuming wakes this thread. They go on for the
 * first second all the same, to open each new thread's files in /proc. A server often drops its
 * privileges soon after it starts, and those files cannot be opened afterwards. */
static uint64_t next_due(const struct loop *loop)
{
    bool skips_looks = loop->is_serving && (recording_state() & RECORDING_PAUSED) &&
                       loop->look_ns > loop->began_ns + NS_PER_SECOND;
    return skips_looks ? loop->write_ns : least(loop->write_ns, loop->look_ns);
}

static void do_what_is_due(struct loop *loop, uint64_t now)
{
    if (now >= loop->look_ns) {
        uint64_t sleep_ns = watcher_look();
        checkpoint_after_look();
        loop->look_ns = sys_clock_ns(CLOCK_MONOTONIC) + sleep_ns;
    }
    if (now >= loop->write_ns && !LOAD(loop->worker->must_stop)) {
        write_profile(loop);
        loop->write_ns = sys_clock_ns(CLOCK_MONOTONIC) + loop->worker->settings->interval_ns;
    }
}

static struct loop begin(struct worker *worker)
{
    STORE(worker->tid, sys_tid());
    int error = waits_are_on() || live_is_on() ? descriptors_unshare() : -ENOTSUP;
    uint64_t now = sys_clock_ns(CLOCK_MONOTONIC), interval_ns = worker->settings->interval_ns;
    struct loop loop = {.worker = worker,
                        .has_own_descriptors = !error,
                        .began_ns = now,
                        .look_ns = waits_are_on() ? now + watcher_begin(!error) : NEVER,
                        .write_ns = interval_ns ? now + interval_ns : NEVER};
    if (live_is_on())
        STORE(worker->live_error, error ? error : live_open());
    loop.is_serving = live_is_on() && !worker->live_error;
    event_set(&worker->is_ready);
    return loop;
}

void *worker_run(void *argument)
{
    struct worker *worker = argument;
    struct loop loop = begin(worker);
    for (uint64_t due;
         !LOAD(worker->must_stop) && ((due = next_due(&loop)) != NEVER || loop.is_serving);) {
        uint64_t sleep_ns = excess(due, sys_clock_ns(CLOCK_MONOTONIC));
        if (loop.is_serving)
            serve(&loop, due == NEVER ? NEVER : sleep_ns);
        else
            sleep_for(worker, sleep_ns);
        do_what_is_due(&loop, loop.is_serving ? sys_clock_ns(CLOCK_MONOTONIC) : due);
    }
    if (loop.is_serving)
        live_close();
    return NULL;
}
