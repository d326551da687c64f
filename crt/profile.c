#include "crt/profile.h"

#include "crt/libc.h"
#include "crt/live/live.h"
#include "crt/missed.h"
#include "crt/output/checkpoint_file.h"
#include "crt/output/copies.h"
#include "crt/output/output.h"
#include "crt/output/run_files.h"
#include "libmcount/base/losses.h"
#include "libmcount/base/message.h"
#include "libmcount/base/run_status.h"
#include "libmcount/entry/pause.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/entry/sampler.h"
#include "libmcount/profile/snapshot.h"
#include "libmcount/source/source.h"
#include "libmcount/source/waits.h"
#include "libmcount/stack/context.h"
#include "libmcount/thread/recording.h"

#include <errno.h>

/* How long a thread waits for another to end the process or to exec. A debugger may undo either. */
enum { TIMEOUT_MS = 2000 };

static bool ended;            /* guarded by the snapshot lock */
static unsigned last_options; /* for the last writing */
static int dying_thread;      /* the first to end the process abruptly */
static int execing_thread;    /* has written the profile, and is on its way into exec */

static bool is_another(int tid)
{
    return tid != 0 && tid != sys_tid();
}

static void wait_for(const int *tid)
{
    for (int waited = 0; is_another(LOAD(*tid)) && waited < TIMEOUT_MS; waited++)
        sys_sleep_ns(NS_PER_MS);
}

static bool is_stopped(void)
{
    return recording_state() & RECORDING_STOPPED;
}

/* Also waits for another thread's exec, which would cut the writing short and leave a temporary
 * file behind. */
static void lock_for_writing(void)
{
    snapshot_lock();
    wait_for(&execing_thread);
}

static int write_and_go_on(const char *path, enum purpose purpose, unsigned options)
{
    int result = output_write(path, purpose, options);
    if (result == 0 && !path)
        run_status_partly_written();
    if (result == 0 && purpose == PURPOSE_ROTATE && !is_stopped())
        run_files_withdraw();
    return result;
}

static int write_on_request(const char *path, enum purpose purpose)
{
    if (!recorder_is_here())
        return -ENOTSUP;
    lock_for_writing();
    int result = ended ? -ECANCELED : write_and_go_on(path, purpose, OUTPUT_REQUESTED);
    snapshot_unlock();
    return result;
}

int profile_dump(const char *path)
{
    return write_on_request(path, PURPOSE_COPY);
}

int profile_rotate(const char *path)
{
    return write_on_request(path, PURPOSE_ROTATE);
}

static void forget_all(void)
{
    snapshot_reset();
    if (!is_stopped())
        run_files_withdraw();
}

void profile_reset(void)
{
    if (!recorder_is_here())
        return;
    snapshot_lock();
    forget_all();
    snapshot_unlock();
}

void profile_pause(void)
{
    if (recorder_is_here())
        pause_set_wanted(true);
}

void profile_resume(void)
{
    if (!recorder_is_here())
        return;
    pause_set_wanted(false);
    if (waits_are_on())
        live_wake();
}

void profile_write(bool is_concurrent)
{
    if (!recorder_is_here())
        return;
    lock_for_writing();
    if (!is_stopped())
        write_and_go_on(NULL, PURPOSE_COPY, is_concurrent ? OUTPUT_CONCURRENT : 0);
    snapshot_unlock();
}

void profile_checkpoint(void)
{
    if (!is_stopped() && !LOAD(execing_thread) && !LOAD(dying_thread))
        output_write(NULL, PURPOSE_CHECKPOINT, 0);
}

/* glibc's handle is the file's entry, and musl unloads nothing. */
void profile_before_dlclose(void *handle)
{
    if (LIBC_IS_GLIBC && handle && run_status_program())
        copies_make_before_unloading(handle);
}

void profile_before_destructors(void)
{
    profile_write(false);
    last_options = OUTPUT_IF_CHANGED;
}

void profile_before_unseen_end(void)
{
    profile_write(false);
    run_status_written();
    if (!recorder_is_here())
        return;
    snapshot_lock();
    live_report_end(LIVE_END_POSSIBLE);
    snapshot_unlock();
    live_await_sending();
}

void profile_begin(bool afresh)
{
    if (!recorder_is_here())
        return;
    snapshot_lock();
    if (!ended) {
        modules_executable()->is_profiled = true;
        bool was_stopped = is_stopped();
        if (afresh || was_stopped)
            forget_all();
        if (was_stopped) {
            run_files_keep_part();
            run_files_withdraw();
        }
        recording_turn_on(RECORDING_STOPPED);
        SOURCES_CALL(recording_changed);
        sampler_resume(SAMPLER_STOPPED);
    }
    snapshot_unlock();
}

/* Writes, and reports the losses because there may be no later chance. A process without a profile
 * reports none, and `mcount run` reads them from the profile instead. */
static void write_with_losses(enum purpose purpose)
{
    message_catch_up();
    bool is_written = output_write(NULL, purpose, last_options) == 0 || output_has_reached_run();
    if (is_written)
        run_status_written();
    if (output_has_reached_run())
        copies_make_at_end();
    const struct module *module = modules_executable();
    while (module && !module->is_profiled)
        module = module->next;
    if ((module || stacks_are_on()) && !(is_written && run_status_program()))
        losses_report();
    if (module)
        sampler_warn();
    missed_at_end();
}

static void stop(bool for_good)
{
    if (is_stopped())
        return;
    sampler_settle();
    if (for_good) {
        recording_abandon();
    } else {
        recording_turn_off(RECORDING_STOPPED);
        SOURCES_CALL(recording_changed);
    }
    sampler_suspend(SAMPLER_STOPPED);
    write_with_losses(for_good ? PURPOSE_LAST : PURPOSE_COPY);
}

void profile_stop(void)
{
    if (!recorder_is_here())
        return;
    lock_for_writing();
    stop(false);
    snapshot_unlock();
}

void profile_end(enum ending ending)
{
    if (!recorder_is_here())
        return;
    if (ending == ENDING_NORMAL)
        missed_at_exit();
    else
        SWAP_IF(dying_thread, 0, sys_tid());
    snapshot_lock();
    if (!ended && is_stopped()) /* a fork or exec may have marked it as pending */
        run_status_written();
    /* Another thread's exec would lose the signal, so do not wait. That thread has just written. */
    if (ending == ENDING_SIGNAL && is_another(LOAD(execing_thread))) {
        message("not recorded: the calls since another thread began to exec");
    } else {
        wait_for(&execing_thread);
        live_report_end(LIVE_END_CERTAIN);
        stop(true);
    }
    checkpoint_file_remove_if_empty();
    ended = true;
    snapshot_unlock();
    live_await_sending();
    wait_for(&dying_thread);
}

void profile_before_exec(void)
{
    if (!recorder_is_here())
        return;
    lock_for_writing();
    live_report_end(LIVE_END_EXEC);
    if (!is_stopped()) {
        sampler_settle();
        write_with_losses(PURPOSE_EXEC);
    }
    checkpoint_file_remove_if_empty();
    if (clocks_hz() > 0 && (output_has_pprof() || recording_has_paused()))
        run_status_leave_used(sys_clock_ns(CLOCK_PROCESS_CPUTIME_ID));
    if (!is_another(LOAD(dying_thread)))
        STORE(execing_thread, sys_tid());
    snapshot_unlock();
    live_await_sending();
    if (LOAD(execing_thread) != sys_tid())
        wait_for(&dying_thread);
    sampler_suspend_own();
}

void profile_after_failed_exec(void)
{
    if (!recorder_is_here())
        return;
    SWAP_IF(execing_thread, sys_tid(), 0);
    live_after_failed_exec();
    sampler_resume_own();
}

void profile_after_fork(void)
{
    ended = false;
    dying_thread = execing_thread = 0;
    output_after_fork();
    run_status_pending();
}
