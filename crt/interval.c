#include "crt/interval.h"

#include "crt/next.h"
#include "crt/profile.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/mask.h"
#include "libmcount/base/message.h"
#include "libmcount/base/sys.h"

#include <fcntl.h>

#define LONGEST_NAP_NS (100 * NS_PER_MS)

enum { STACK_BYTES = 512 << 10 };

static uint64_t interval_ns;
static pthread_key_t starter_key;
static bool starter_has_ended;

static void note_starter_end(void *unused)
{
    (void)unused;
    STORE(starter_has_ended, true);
}

/* After pthread_exit in main, the process ends with its last thread, and ours must not prevent it.
 * The folder has two links of its own and one for each thread. An ended main thread is still among
 * them, but has no executable. */
static bool is_last_thread(void)
{
    struct sys_file tasks;
    if (!LOAD(starter_has_ended))
        return false;
    if (sys_describe("/proc/self/task", 0, &tasks) < 0)
        return true;
    char unused;
    return tasks.links <= 4 && SYS(readlinkat, AT_FDCWD, "/proc/self/exe", &unused, 1) < 0;
}

static void *write_periodically(void *unused)
{
    uint64_t due = sys_clock_ns(CLOCK_MONOTONIC) + interval_ns;
    while (!is_last_thread()) {
        uint64_t now = sys_clock_ns(CLOCK_MONOTONIC);
        if (now < due) {
            sys_sleep_ns(due - now < LONGEST_NAP_NS ? due - now : LONGEST_NAP_NS);
        } else {
            profile_checkpoint(true);
            due = sys_clock_ns(CLOCK_MONOTONIC) + interval_ns;
        }
    }
    return unused;
}

/* A small stack, since the program may lock its memory; but its thread-local data must fit there.
 */
static int start_thread(pthread_t *thread)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int error = next()->pthread_create(thread, &attributes, write_periodically, NULL);
    pthread_attr_destroy(&attributes);
    return error == EINVAL ? next()->pthread_create(thread, NULL, write_periodically, NULL) : error;
}

void interval_after_fork(void)
{
    if (interval_ns == 0)
        return;
    starter_has_ended = false;
    pthread_t thread;
    signal_mask mask = mask_change(SIG_BLOCK, ~mask_of_reserved());
    int error = pthread_setspecific(starter_key, &starter_key);
    if (!error)
        error = start_thread(&thread);
    mask_restore(mask);
    if (error)
        message("ignoring MCOUNT_INTERVAL: cannot start a thread: %s", message_for_error(error));
    else
        pthread_detach(thread);
}

void interval_start(uint64_t ns)
{
    if (ns == 0)
        return;
    int error = pthread_key_create(&starter_key, note_starter_end);
    if (error) {
        message("ignoring MCOUNT_INTERVAL: cannot make a thread key: %s", message_for_error(error));
        return;
    }
    interval_ns = ns;
    interval_after_fork();
}
