#include "libmcount/entry/pause.h"

#include "libmcount/base/lock.h"
#include "libmcount/code/patch.h"
#include "libmcount/entry/sampler.h"
#include "libmcount/source/source.h"
#include "libmcount/thread/recording.h"

enum { TICKS_OF_A_LONG_PAUSE = 8 };

static struct lock lock;
static bool program_wants_it, has_readers, is_live;
static unsigned paused_ticks;

void pause_start(const struct settings *settings)
{
    is_live = settings->live;
    program_wants_it = settings->paused;
    if (program_wants_it)
        recording_turn_off(RECORDING_PAUSED);
}

static void change(bool *reason, bool value)
{
    lock_take(&lock);
    *reason = value;
    bool pauses = program_wants_it && !has_readers;
    if (pauses != (bool)(recording_state() & RECORDING_PAUSED)) {
        (pauses ? patch_pause : patch_resume)();
        SOURCES_CALL(recording_changed);
        if (paused_ticks >= TICKS_OF_A_LONG_PAUSE)
            sampler_end_long_pause();
        paused_ticks = 0;
    }
    lock_release(&lock);
}

void pause_count_tick(void)
{
    if (!is_live || !(recording_state() & RECORDING_PAUSED) || !lock_try(&lock))
        return;
    if ((recording_state() & RECORDING_PAUSED) && ++paused_ticks == TICKS_OF_A_LONG_PAUSE)
        sampler_begin_long_pause();
    lock_leave(&lock);
}

void pause_set_wanted(bool is_wanted)
{
    change(&program_wants_it, is_wanted);
}

void pause_set_read(bool is_read)
{
    change(&has_readers, is_read);
}
