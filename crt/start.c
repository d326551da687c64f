#include "crt/start.h"

#include "crt/background/background.h"
#include "crt/checkpoint.h"
#include "crt/fork.h"
#include "crt/live/live.h"
#include "crt/missed.h"
#include "crt/next.h"
#include "crt/output/output.h"
#include "crt/profile.h"
#include "crt/rebind.h"
#include "crt/signal/delivery.h"
#include "crt/signal/disposition.h"
#include "crt/signal/stack.h"
#include "crt/signal/virtual_mask.h"
#include "crt/thread_exit.h"
#include "crt/wrap/wrap.h"
#include "gmon/run_folder.h"
#include "libmcount/abi/note.h"
#include "libmcount/base/helper_thread.h"
#include "libmcount/base/message.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/run_status.h"
#include "libmcount/entry/annotations.h"
#include "libmcount/entry/hook.h"
#include "libmcount/entry/libraries.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/entry/sampler.h"
#include "libmcount/module/files.h"
#include "libmcount/module/imports.h"
#include "libmcount/module/symbols.h"

#include <sys/auxv.h>
#include <unistd.h>

EXPORT const struct runtime_api *__mcount_active_v1;

static const struct runtime_api *active;
static struct settings settings;
static bool is_active, is_guest, is_done;

/* A guest's wrappers are not called, so it could not hide these changes from the host program. */
static void attached(struct thread *thread, signal_mask *mask)
{
    if (is_guest)
        return;
    thread_exit_register();
    signal_stack_install(thread);
    *mask = virtual_mask_review(*mask, MASK_ALL);
}

static void forked(void)
{
    dispatch_set_selector(NULL); /* a child does not inherit syscall user dispatch */
    thread_exit_after_fork();
    message_after_fork();
    profile_after_fork();
    checkpoints_after_fork();
    live_after_fork();
    disposition_after_fork();
}

static int clone_helper(int (*function)(void *), void *stack_top, int flags, void *argument,
                        int *childs_word)
{
    int errno_before = errno;
    int tid = next()->own_clone(function, stack_top, flags, argument, NULL, NULL, childs_word);
    errno = errno_before;
    return tid;
}

static void start(void)
{
    static const struct recorder_listener listener = {attached, forked};
    bool trusts_environment = !getauxval(AT_SECURE);
    char *const *environment = trusts_environment ? environ : NULL;
    bool is_static = next_is_linked_statically();
    struct rebinding rebinding = {.is_late = is_static && wrap_is_displaced(), .covers_hook = true};
    if (!is_static)
        rebinding = rebind_start();
    is_guest = rebinding.is_guest;
    missed_start(!is_guest && !rebinding.covers_hook);

    if (is_static && rebinding.is_late)
        message("the C library is linked first, so the runtime sees neither _exit nor what the "
                "program does to signals; put -lmcount before -lc");
    settings_read(&settings, environment);
    /* Code that misses our wrappers may restore the signal's default action, unseen. That of
     * SIGPROF ends the process, and that of SIGURG does nothing. */
    if ((is_guest || rebinding.is_late) && !settings_variable(environment, "MCOUNT_SAMPLE_SIGNAL"))
        settings.sample_signal = SIGURG;
    /* valgrind aborts on a clone like that of our helper threads. And when the stack pointer moves
     * to another stack, it treats all the memory in between as stack. */
    if (settings.is_under_valgrind) {
        own_stack_disable();
        signal_stack_keep_frames();
    } else {
        helper_threads_start(clone_helper);
    }
    output_start(&settings, trusts_environment);
    recorder_start(&settings, !is_guest && !rebinding.is_late, &listener);
    checkpoints_start();
    live_start(settings.live);
    if (settings.hz == 0 && !is_guest) { /* then counting needs no system call, as in a sandbox */
        pages_set_aside();
        libraries_identify_all();
    }
    delivery_start(&settings, is_guest);
    if (!is_guest)
        thread_exit_init();
    hook_start(hook_count);
    if (!is_guest)
        recorder_attach();
    fork_start();

    /* Most programs under a preload are not profiled. For those that are, __monstartup checks. */
    if (!settings_variable(environ, "LD_PRELOAD"))
        output_check();
    background_start(&settings);
    sampler_end_start(is_guest);
    STORE(is_done, true);
}

/* The allocation log's constructor may come before the executable's. */
static const struct heap_log *start_heap_log(struct heap_filter *filter)
{
    start_runtime();
    return annotations_start_heap_log(filter);
}

const struct runtime_api own_api = {
    .version = RUNTIME_API_VERSION,
    .count = hook_count,
    .dump = profile_dump,
    .rotate = profile_rotate,
    .reset = profile_reset,
    .pause = profile_pause,
    .resume = profile_resume,
    .annotations = &annotations_own,
    .start_heap_log = start_heap_log,
    .miss_allocator = missed_allocator,
};

/* dlmopen loads a runtime into each namespace that needs one. */
static const struct runtime_api *find_started(void)
{
    for (const struct r_debug *list = NULL; (list = files_next_list(list));) {
        for (const struct link_map *file = list->r_map; file; file = file->l_next) {
            const struct runtime_api *const *started = symbols_address(file, "__mcount_active_v1");
            if (started && LOAD(*started))
                return *started;
        }
    }
    return &own_api;
}

static const struct runtime_api *choose_active(void)
{
    struct image executable = image_of_executable();
    const int32_t *distance = image_note(&executable, NOTE_OWNER, NOTE_RUNTIME_API);
    return distance ? (const void *)((const char *)distance + *distance) : find_started();
}

const struct runtime_api *start_runtime(void)
{
    if (LOAD(active))
        return active;
    int errno_before = errno;
    imports_bind();
    const struct runtime_api *chosen = choose_active();
    is_active = chosen == &own_api;
    /* Beside a runtime of another version this one never starts, so its functions do nothing. */
    STORE(active, chosen->version == RUNTIME_API_VERSION ? chosen : &own_api);
    next();
    if (active == &own_api) {
        run_status_start(getauxval(AT_SECURE) ? NULL
                                              : settings_variable(environ, RUN_FOLDER_VARIABLE),
                         program_invocation_short_name);
        message_start();
    }
    if (is_active) {
        next_set_direct(true);
        start();
        next_set_direct(false);
        STORE(__mcount_active_v1, active);
    } else if (active == chosen) {
        hook_start(active->count);
    } else {
        message("%s holds the libmcount.a of another release, so what reaches libmcount.so.1 is "
                "not recorded; link it again",
                program_invocation_name);
        run_status_written(); /* that runtime writes the profile */
    }
    errno = errno_before;
    return active;
}

bool start_is_active(void)
{
    return start_runtime() && is_active;
}

bool start_is_done(void)
{
    return LOAD(is_done);
}

bool start_is_guest(void)
{
    return is_guest;
}
