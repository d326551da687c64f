#include "crt/checkpoint.h"

#include "crt/output/checkpoint_file.h"
#include "crt/output/run_files.h"
#include "crt/profile.h"
#include "libmcount/base/run_status.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/entry/sampler.h"
#include "libmcount/profile/snapshot.h"
#include "libmcount/source/waits.h"
#include "libmcount/stack/context.h"
#include "libmcount/thread/recording.h"

/* The gap between checkpoints doubles from FIRST_GAP_NS to USUAL_GAP_NS. A large profile is written
 * less often, so that writing takes at most 1/COST_FACTOR of the time. But a kill must not lose
 * more than MOST_LOST_NS, and for that writing may take up to 1/LEAST_COST_FACTOR. */
#define FIRST_GAP_NS (250 * NS_PER_MS)
#define USUAL_GAP_NS (800 * NS_PER_MS)
#define MOST_LOST_NS (1800 * NS_PER_MS)
enum { COST_FACTOR = 150, LEAST_COST_FACTOR = 4 };

/* Less CPU time than this is not worth a costly checkpoint. */
#define LEAST_WORTH_WRITING_NS (100 * NS_PER_MS)

static bool is_on;

/* The last checkpoint, or the start. The snapshot lock guards changes. */
static struct {
    _Alignas(8) uint64_t cpu_ns, real_ns; /* when it was finished */
    _Alignas(8) uint64_t cost_ns, gap_ns;
    uint64_t recorded_ns;
} last;

static void remember_checkpoint(uint64_t cost_ns, uint64_t gap_ns)
{
    STORE(last.cpu_ns, sampler_accounted_ns());
    STORE(last.real_ns, sys_clock_ns(CLOCK_MONOTONIC));
    STORE(last.cost_ns, cost_ns);
    STORE(last.gap_ns, gap_ns);
}

static void prepare_file(void)
{
    if (!run_files_may_be_forbidden())
        run_files_prepare_checkpoints();
}

void checkpoints_after_fork(void)
{
    if (!is_on)
        return;
    prepare_file();
    last.recorded_ns = 0;
    remember_checkpoint(0, FIRST_GAP_NS);
}

void checkpoints_start(void)
{
    if (!stacks_are_on() || !run_status_program() || (clocks_hz() == 0 && !waits_are_on()))
        return;
    snapshot_lock();
    run_files_prepare_checkpoints();
    remember_checkpoint(0, FIRST_GAP_NS);
    STORE(is_on, checkpoint_file_exists());
    snapshot_unlock();
}

void checkpoints_after_failed_exec(void)
{
    if (!LOAD(is_on) || !recorder_is_here())
        return;
    snapshot_lock();
    prepare_file();
    snapshot_unlock();
}

/* With `counts_waits`, real time justifies the cost of a checkpoint just as CPU time does. */
static bool is_due(bool counts_waits)
{
    if (!LOAD(is_on))
        return false;
    uint64_t cpu_ns = excess(sampler_accounted_ns(), LOAD(last.cpu_ns));
    uint64_t real_ns = excess(sys_clock_ns(CLOCK_MONOTONIC), LOAD(last.real_ns));
    uint64_t longer_ns = greatest(cpu_ns, real_ns), cost_ns = LOAD(last.cost_ns);
    if (longer_ns >= LOAD(last.gap_ns) &&
        (counts_waits ? longer_ns : cpu_ns) >= COST_FACTOR * cost_ns)
        return true;
    /* Other threads run while a checkpoint is written, so a kill can lose two writing times too. */
    return real_ns + 2 * cost_ns >= MOST_LOST_NS &&
           cpu_ns >= greatest((LEAST_COST_FACTOR - 1) * cost_ns, LEAST_WORTH_WRITING_NS);
}

static void write_one(bool is_in_sample)
{
    uint64_t before_ns = sys_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t recorded_ns = recording_usage().cpu_ns;
    if (recorded_ns != last.recorded_ns && checkpoint_file_exists() &&
        !run_files_may_be_forbidden())
        profile_checkpoint();
    last.recorded_ns = recorded_ns;
    uint64_t cost_ns = excess(sys_clock_ns(CLOCK_THREAD_CPUTIME_ID), before_ns);
    if (is_in_sample)
        sampler_record_overhead(cost_ns);
    remember_checkpoint(cost_ns, least(2 * last.gap_ns, USUAL_GAP_NS));
}

void checkpoint_after_sample(void)
{
    if (!is_due(false) || !thread_current() || !snapshot_try_lock())
        return;
    if (is_due(false))
        write_one(true);
    snapshot_leave();
}

void checkpoint_after_look(void)
{
    if (!is_due(true))
        return;
    snapshot_lock();
    write_one(false);
    snapshot_unlock();
}
