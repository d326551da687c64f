#include "libmcount/code/patch.h"

#include "libmcount/base/lock.h"
#include "libmcount/base/message.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/pages.h"
#include "libmcount/code/call_site.h"
#include "libmcount/thread/gate.h"

#include <errno.h>

/* Taking a call out and putting it back costs as much as some hundreds of paused calls. So only one
 * call in this many has its site taken out: busy sites go at once, and a short pause stays cheap.
 */
enum { CALLS_PER_REWRITE = 251 };

/* The sites that may be off. Another thread may fork at any point, and the child inherits the code
 * as it is. So a site is listed before it is switched off, and until it is on again. */
static struct block {
    struct block *older;
    size_t count;
    uintptr_t sites[510];
} * newest;

static struct lock lock;
static bool is_started, is_refused;
static THREAD_LOCAL unsigned char calls_passed;

void patch_start(void)
{
    STORE(is_started, call_sites_start());
    if (!is_started)
        message("ignoring MCOUNT_PATCH: it needs x86-64, and Linux 4.16 for membarrier");
}

static bool list(uintptr_t site)
{
    if (!newest || newest->count == COUNT_OF(newest->sites)) {
        struct block *block = pages_get_inherited(sizeof *block);
        if (!block)
            return false;
        block->older = newest;
        STORE(newest, block);
    }
    newest->sites[newest->count] = site;
    STORE(newest->count, newest->count + 1);
    return true;
}

static void take_out(void *argument)
{
    uintptr_t site = (uintptr_t)argument;
    static bool has_met_unknown_call;
    if (!list(site))
        return;
    int result = call_site_switch(site, false);
    if (result == 0)
        return;
    newest->count--;
    if (result == -ENOENT) {
        if (!has_met_unknown_call)
            message("MCOUNT_PATCH leaves in calls of the hook that have an unusual form");
        has_met_unknown_call = true;
    } else if (result != -EALREADY) {
        STORE(is_refused, true);
        message("MCOUNT_PATCH leaves the calls of the hook in: cannot make code writable: %s",
                message_for_error(-result));
    }
}

void patch_note_call(uintptr_t site)
{
    if (!LOAD(is_started) || LOAD(is_refused) || ++calls_passed < CALLS_PER_REWRITE)
        return;
    calls_passed = 0;
    lock_take(&lock);
    if (gate_state() == GATE_PAUSED && !is_refused)
        own_stack_call(take_out, (void *)site);
    lock_release(&lock);
}

/* A site that is not found was in a library that left without notice. */
static void put_all_back(void)
{
    int refusal = 0;
    for (struct block *block; (block = newest);) {
        for (size_t i = 0; i < block->count; i++) {
            int result = call_site_switch(block->sites[i], true);
            if (result != 0 && result != -ENOENT && result != -EALREADY)
                refusal = result;
        }
        STORE(newest, block->older);
        pages_put(block, sizeof *block);
    }
    call_sites_publish();
    if (refusal)
        message("not recorded: calls that MCOUNT_PATCH took out: cannot make code writable: %s",
                message_for_error(-refusal));
}

/* The gate is lifted last, so that no child is forked with it open and calls missing; and under the
 * lock, so that none is taken out in between. */
void patch_undo(bool lifts_pause)
{
    lock_take(&lock);
    if (newest)
        put_all_back();
    if (lifts_pause)
        gate_lift(GATE_PAUSED);
    lock_release(&lock);
}
