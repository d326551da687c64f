/* glibc runs the destructors from one of its exit handlers. Ours may come after that one (linked
 * or preloaded) or before it (static, or opened later). In the second case our destructor registers
 * the handler again, and glibc runs it when the destructors are done.
 *
 * musl runs them after all handlers, and takes no new ones then. Our destructor writes: it follows
 * those of the modules that depend on us, and comes last in a static link. */
#include "crt/exit.h"

#include "crt/libc.h"
#include "crt/profile.h"
#include "crt/start.h"
#include "libmcount/base/mask.h"
#include "libmcount/module/module.h"

#include <stdlib.h>

/* atexit would tie the handler to our module, and so run it among our own destructors. */
int __cxa_atexit(void (*handler)(void *), void *argument, void *module);

static bool handler_is_due, exit_has_begun, destructor_has_run;
/* When our exit handler runs. It cannot simply leave the writing to our destructor, which never
 * runs if a constructor or another destructor calls exit. */
static enum { BEFORE_DESTRUCTORS, AFTER_DESTRUCTORS, EITHER } handler_turn;

static void on_exit_handler(void *unused)
{
    (void)unused;
    handler_is_due = false;
    STORE(exit_has_begun, true);
    if (destructor_has_run || handler_turn == AFTER_DESTRUCTORS)
        profile_end(ENDING_NORMAL);
    else if (handler_turn == EITHER)
        profile_before_destructors();
}

static void on_quick_exit(void)
{
    profile_end(ENDING_ABRUPT);
}

static void register_handler(void)
{
    handler_is_due = __cxa_atexit(on_exit_handler, NULL, NULL) == 0;
}

static void construct(void)
{
    if (!start_is_active())
        return;
    int errno_before = errno;
    /* A guest cannot tell whether it was loaded with the program or opened later. */
    if (LIBC_RUNS_EXIT_HANDLERS_AFTER_DESTRUCTORS &&
        !module_holds(modules_executable(), (uintptr_t)construct))
        handler_turn = start_is_guest() ? EITHER : AFTER_DESTRUCTORS;
    register_handler();
    at_quick_exit(on_quick_exit);
    errno = errno_before;
}

static void destruct(void)
{
    if (!start_is_active())
        return;
    destructor_has_run = true;
    if (LIBC_RUNS_EXIT_HANDLERS_AFTER_DESTRUCTORS && !handler_is_due)
        register_handler();
    if (!handler_is_due)
        profile_end(ENDING_NORMAL);
}

/* Priority 0 is below any that a program may use: our constructor is first, our destructor last. */
__attribute__((section(".init_array.00000"), used)) static void (*constructor)(void) = construct;
__attribute__((section(".fini_array.00000"), used)) static void (*destructor)(void) = destruct;

/* A function that a signal handler tail-calls also returns into the C library, to the restorer. */
static bool returns_from_signal(const void *caller)
{
    for (int number = 1; number <= SIGNAL_LAST; number++) {
        struct kernel_sigaction action = {0};
        SYS(rt_sigaction, number, NULL, &action, sizeof(signal_mask));
        if (action.restorer == caller)
            return true;
    }
    return false;
}

/* In a static link our handler was registered after gcrt1.o's, and so has just run. */
bool exit_is_caller(const void *caller)
{
    return LOAD(exit_has_begun) ||
           (modules_c_library() != modules_executable() &&
            module_holds(modules_c_library(), (uintptr_t)caller) && !returns_from_signal(caller));
}
