/* The names of glibc's profiling runtime. */
#include "crt/exit.h"
#include "crt/output/output.h"
#include "crt/profile.h"
#include "crt/start.h"

#include <unistd.h>

EXPORT void __monstartup(unsigned long low, unsigned long high);
EXPORT void monstartup(unsigned long low, unsigned long high);
EXPORT void moncontrol(int mode);
EXPORT void _mcleanup(void);

/* The stub's hidden __monstartup and _mcleanup jump to these; arch/linkage.inc says why. */
EXPORT __typeof__(__monstartup) __mcount_monstartup_v1 __attribute__((alias("__monstartup")));
EXPORT __typeof__(_mcleanup) __mcount_mcleanup_v1 __attribute__((alias("_mcleanup")));

static flag startup_was_called;

static void begin(bool afresh)
{
    if (!start_is_active())
        return;
    profile_begin(afresh);
    output_check();
}

static void begin_if_called_early(void)
{
    if (startup_was_called)
        begin(false);
}

__attribute__((section(".init_array.00001"),
               used)) static void (*constructor)(void) = begin_if_called_early;

/* gcrt1.o calls this, on some CPUs before the C library has set `environ`. The range is ignored: it
 * is always the executable's code, and we record every module's. */
void __monstartup(unsigned long low, unsigned long high)
{
    (void)low;
    (void)high;
    startup_was_called = true;
    if (environ)
        begin(false);
}

/* A program that is linked without gcrt1.o calls this where it wants its profile to begin. */
void monstartup(unsigned long low, unsigned long high)
{
    (void)low;
    (void)high;
    begin(!EXCHANGE(startup_was_called, true));
    start_runtime()->resume();
}

void moncontrol(int mode)
{
    if (mode)
        start_runtime()->resume();
    else
        start_runtime()->pause();
}

/* gcrt1.o registers this with atexit. That call is too early: destructors are still to come. */
void _mcleanup(void)
{
    if (start_is_active() && !exit_is_caller(__builtin_return_address(0)))
        profile_stop();
}
