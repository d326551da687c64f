#include "libmcount/entry/pause.h"

#include "libmcount/base/lock.h"
#include "libmcount/code/patch.h"
#include "libmcount/source/waits.h"
#include "libmcount/thread/gate.h"

static struct lock lock;
static bool program_wants_it, has_readers;

void pause_start(bool is_wanted)
{
    program_wants_it = is_wanted;
    if (is_wanted)
        gate_close(GATE_PAUSED);
}

static void change(bool *reason, bool value)
{
    lock_take(&lock);
    *reason = value;
    bool pauses = program_wants_it && !has_readers;
    if (pauses != (bool)(gate_state() & GATE_PAUSED)) {
        (pauses ? patch_pause : patch_resume)();
        waits_follow_gate();
    }
    lock_release(&lock);
}

void pause_set_wanted(bool is_wanted)
{
    change(&program_wants_it, is_wanted);
}

void pause_set_read(bool is_read)
{
    change(&has_readers, is_read);
}
