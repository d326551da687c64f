#include "crt/start.h"

#include "crt/fork.h"
#include "crt/interval.h"
#include "crt/next.h"
#include "crt/output/output.h"
#include "crt/profile.h"
#include "crt/signal/delivery.h"
#include "crt/signal/disposition.h"
#include "crt/signal/held.h"
#include "crt/signal/stack.h"
#include "libmcount/base/message.h"
#include "libmcount/record/recorder.h"

#include <sys/auxv.h>
#include <unistd.h>

static const struct peer *active;
static struct settings settings;
static bool is_guest, is_done;

/* A guest cannot hide these changes from its host, so it does not make them. */
static void attached(struct thread *thread, signal_mask *mask)
{
    if (is_guest)
        return;
    signal_stack_install(thread);
    *mask = held_take_over(*mask);
}

static void forked(void)
{
    profile_restart();
    disposition_restart();
}

static void start(void)
{
    static const struct recorder_listener listener = {attached, forked};
    bool trusts_environment = !getauxval(AT_SECURE);
    is_guest = next_is_ahead_of_us();

    message_start();
    settings_read(&settings, trusts_environment ? environ : NULL);
    output_start(&settings, trusts_environment);
    recorder_start(&settings, &listener);
    delivery_start(&settings, is_guest);
    hook_start(hook_count);
    if (!is_guest)
        recorder_attach();
    fork_start(settings.hz > 0 ? settings.sample_signal : 0);

    /* Under a preload most programs are not profiled: gcrt1.o speaks up for those that are. */
    if (!settings_variable(environ, "LD_PRELOAD"))
        output_check();
    interval_start(settings.interval_ns);
    STORE(is_done, true);
}

const struct peer *start_runtime(void)
{
    if (LOAD(active))
        return active;
    int errno_before = errno;
    STORE(active, peer_choose());
    next();
    if (active == &peer_self)
        start();
    else
        hook_start(active->count);
    errno = errno_before;
    return active;
}

bool start_is_active(void)
{
    return start_runtime() == &peer_self;
}

bool start_is_done(void)
{
    return LOAD(is_done);
}

bool start_is_guest(void)
{
    return is_guest;
}
