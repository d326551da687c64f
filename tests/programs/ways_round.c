/* Ways to end a thread, make a child or set an action that do not pass the usual functions. */
#include "scenario.h"

#include <dlfcn.h>
#include <sched.h>
#include <threads.h>

enum { THREADS = 500 };

static double seconds_used;

INTACT void brief(void)
{
    double before = thread_seconds();
    BURN(0.001);
    seconds_used += thread_seconds() - before;
}

/* Where every core is busy, a new thread gets one just after a tick. This moves `brief` to a
 * random part of the time between two ticks. */
INTACT void shift_phase(void)
{
    static unsigned seed = 1;
    double seconds = rand_r(&seed) % 4000 * 1e-6;
    BURN(seconds);
}

static void *leave_by(void *way)
{
    shift_phase();
    brief();
    if (strcmp(way, "pthread_exit") == 0)
        pthread_exit(NULL);
    if (strcmp(way, "thrd_exit") == 0)
        thrd_exit(0);
    pthread_cancel(pthread_self());
    pthread_testcancel();
    abort();
}

SCENARIO(short_threads)
{
    REPEAT (THREADS)
        run_thread(leave_by, arguments[0]);
    printf("%f\n", seconds_used);
}

static INTACT UNPROFILED int never_reaches_the_hook(void *unused)
{
    (void)unused;
    BURN(0.4);
    return 0;
}

static int call_and_return(void *unused)
{
    (void)unused;
    call_leaf(10);
    return 7;
}

static UNPROFILED int run_clone(int (*function)(void *))
{
    static _Alignas(16) char stack[256 << 10];
    return wait_for(clone(function, stack + sizeof stack, SIGCHLD, NULL));
}

SCENARIO(clone_without_calls)
{
    CHECK(run_clone(never_reaches_the_hook) == 0);
}

SCENARIO(clone_that_returns)
{
    CHECK(run_clone(call_and_return) == 7 << 8);
}

SCENARIO(fork_without_handlers)
{
    pid_t (*bare_fork)(void) = (pid_t(*)(void))dlsym(RTLD_DEFAULT, "_Fork");
    pid_t child = bare_fork();
    if (child == 0)
        _exit(never_reaches_the_hook(NULL));
    CHECK(wait_for(child) == 0);
}

/* Gives SIGPROF its default action by the function that is named. */
SCENARIO(restore_default)
{
    void *function = dlsym(RTLD_DEFAULT, arguments[0]);
    CHECK(function);
    if (strstr(arguments[0], "sigaction"))
        CHECK(((__typeof__(sigaction) *)function)(
                  SIGPROF, &(struct sigaction){.sa_handler = SIG_DFL}, NULL) == 0);
    else if (strstr(arguments[0], "ignore"))
        CHECK(((int (*)(int))function)(SIGPROF) == 0);
    else
        CHECK(((__typeof__(signal) *)function)(SIGPROF, SIG_DFL) == SIG_DFL);
    burn(0.4);
}

static void *burn_unseen(void *unused)
{
    never_reaches_the_hook(NULL);
    return unused;
}

/* What needs the wrappers, for a link in which the C library comes first. */
SCENARIO(use_wrappers)
{
    set_handler(SIGPROF, SIG_DFL, 0);
    burn(0.4);
    run_thread(burn_unseen, NULL);
    call_leaf(10);
    _exit(0);
}

static void ignore(int number)
{
    (void)number;
}

/* A program asks whether the kernel knows a flag by setting it beside one that none will know. */
SCENARIO(ask_about_flags)
{
    enum { UNSUPPORTED = 0x400, EXPOSE_TAG_BITS = 0x800 };
    int numbers[] = {SIGSEGV, SIGPROF, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction read_back;
        set_handler(numbers[i], i < 2 ? ignore : SIG_DFL, UNSUPPORTED | EXPOSE_TAG_BITS);
        CHECK(sigaction(numbers[i], NULL, &read_back) == 0);
        printf("%x\n", read_back.sa_flags & (UNSUPPORTED | EXPOSE_TAG_BITS));
    }
}

static void *take_sigprof(void *unused)
{
    set_handler(SIGPROF, (void (*)(int))abort, 0);
    return unused;
}

SCENARIO(other_thread_takes_sigprof)
{
    block_all_signals();
    pthread_t thread = start_thread(take_sigprof, NULL);
    CHECK(pthread_join(thread, NULL) == 0);
    burn(0.4);
}

/* As Go's runtime does. */
SCENARIO(take_every_signal)
{
    for (int number = 1; number <= SIGRTMAX; number++)
        sigaction(number, &(struct sigaction){.sa_handler = ignore}, NULL);
    call_leaf(10);
}

static void *load_and_work(void *main_thread)
{
    CHECK(pthread_join(*(pthread_t *)main_thread, NULL) == 0);
    void *library = dlopen(arguments[0], RTLD_NOW);
    CHECK(library && chdir("/") == 0);
    ((int (*)(long, void (*)(void)))dlsym(library, "library_work"))(5, NULL);
    return NULL;
}

SCENARIO(load_after_main_has_ended)
{
    static pthread_t main_thread;
    main_thread = pthread_self();
    start_thread(load_and_work, &main_thread);
    pthread_exit(NULL);
}
