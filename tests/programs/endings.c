/* Each scenario makes 1000 calls of leaf, and ends the process in its own way. */
#include "scenario.h"

#include <assert.h>
#include <fcntl.h>
#include <sys/syscall.h>

#define ENDING(name, ...) \
    SCENARIO(name)        \
    {                     \
        call_leaf(1000);  \
        __VA_ARGS__;      \
    }

static int *volatile nowhere;

void *crash(void *block)
{
    if (block)
        block_all_signals();
    *nowhere = 0;
    return NULL;
}

void *overflow(void *depth)
{
    volatile char room[512] = {0};
    if (depth != (void *)-1)
        overflow((char *)depth + 1 + room[0]);
    KEEP();
    return NULL;
}

void last_call(void)
{
    leaf();
    KEEP();
}

void raise_again(int number)
{
    kill(getpid(), number);
}

void only_return(int number)
{
    (void)number;
}

static pthread_barrier_t barrier;

void *die_together(void *number)
{
    pthread_barrier_wait(&barrier);
    pthread_kill(pthread_self(), *(int *)number);
    return NULL;
}

static void write_to_closed_pipe(void)
{
    int ends[2];
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && write(ends[1], "", 1) == 0);
}

static void wait_with_all_open(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigsuspend(&none);
}

ENDING(by_exit, exit(3))
ENDING(by_raw_exit, _exit(4))
ENDING(by_iso_exit, _Exit(5))
ENDING(by_quick_exit, quick_exit(6 + at_quick_exit(last_call)))
ENDING(by_signal, kill(getpid(), (int)number_argument(0)))
ENDING(by_abort, abort())
ENDING(by_abort_with_signals_blocked, block_all_signals(), abort())
ENDING(by_assert, close(STDERR_FILENO), assert(nowhere))
ENDING(by_crash, crash(NULL))
ENDING(by_crash_with_signals_blocked, run_thread(crash, &barrier))
ENDING(by_overflow, overflow(NULL))
ENDING(by_overflow_in_thread, run_thread(overflow, NULL))
ENDING(by_pipe, write_to_closed_pipe())
ENDING(by_one_time_handler, set_handler(SIGTERM, raise_again, (int)SA_RESETHAND),
       raise_again(SIGTERM))
ENDING(by_abort_after_handler, set_handler(SIGABRT, only_return, 0), abort())
ENDING(by_blocked_abort_with_handler, set_handler(SIGABRT, only_return, 0), block_all_signals(),
       abort())
ENDING(by_signal_while_suspended, block_all_signals(), raise_again(SIGTERM), wait_with_all_open())

void crash_in_handler(int number)
{
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    CHECK(sigismember(&mask, number) && sigismember(&mask, SIGSEGV));
    crash(NULL);
}

static void run_with_full_mask(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler};
    sigfillset(&action.sa_mask);
    CHECK(sigaction(SIGCHLD, &action, NULL) == 0);
    call_leaf(1000);
    raise_again(SIGCHLD);
}

SCENARIO(by_crash_in_handler_with_full_mask)
{
    run_with_full_mask(crash_in_handler);
}

void abort_in_handler(int number)
{
    CHECK(signal(SIGABRT, number == SIGABRT ? SIG_DFL : only_return) != SIG_ERR);
    abort();
}

SCENARIO(by_abort_in_handler_with_full_mask)
{
    run_with_full_mask(abort_in_handler);
}

ENDING(by_abort_in_its_own_handler, set_handler(SIGABRT, abort_in_handler, 0), abort())
ENDING(by_crash_that_blocks_its_handler, set_handler(SIGSEGV, _exit, 0), crash(&barrier))
ENDING(by_ignored_crash, set_handler(SIGSEGV, SIG_IGN, 0), crash(NULL))
ENDING(by_ignored_abort, set_handler(SIGABRT, SIG_IGN, 0), abort())

static int exits_in_destructor;

__attribute__((destructor)) void exit_again(void)
{
    if (exits_in_destructor-- == 1)
        exit(7);
}

ENDING(by_exit_in_destructor, exits_in_destructor = 1)

void *fail_to_exec(void *unused)
{
    for (;;)
        execl("/no/such/program", "x", NULL);
    return unused;
}

SCENARIO(by_exit_during_failing_exec)
{
    start_thread(fail_to_exec, NULL);
    REPEAT (100) {
        usleep(50);
        call_leaf(10);
    }
    _exit(0);
}

void send_fault_again(int number, siginfo_t *info, void *context)
{
    (void)context;
    set_handler(number, SIG_DFL, 0);
    syscall(SYS_rt_tgsigqueueinfo, getpid(), getpid(), number, info);
    _exit(1);
}

SCENARIO(by_fault_sent_again)
{
    struct sigaction action = {.sa_sigaction = send_fault_again,
                               .sa_flags = SA_SIGINFO | SA_NODEFER};
    CHECK(sigaction(SIGSEGV, &action, NULL) == 0);
    call_leaf(1000);
    crash(NULL);
}

SCENARIO(by_two_threads)
{
    call_leaf(1000);
    pthread_barrier_init(&barrier, NULL, 2);
    start_thread(die_together, &(int){SIGTERM});
    die_together(&(int){SIGTERM});
}

SCENARIO(by_default_restored)
{
    CHECK(signal(SIGINT, only_return) == SIG_DFL);
    raise_again(SIGINT);
    CHECK(signal(SIGINT, SIG_DFL) == only_return);
    call_leaf(1000);
    raise_again(SIGINT);
}

SCENARIO(by_exec)
{
    const char *way = arguments[0];
    char *words[] = {"sh", "-c", "i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done; echo $0 $X",
                     "hello", NULL};
    char *environment[] = {"X=given", NULL};
    call_leaf(1000);
    if (strcmp(way, "execl") == 0)
        execl("/bin/sh", words[0], words[1], words[2], words[3], NULL);
    if (strcmp(way, "execle") == 0)
        execle("/bin/sh", words[0], words[1], words[2], words[3], NULL, environment);
    if (strcmp(way, "execlp") == 0)
        execlp("sh", words[0], words[1], words[2], words[3], NULL);
    if (strcmp(way, "execv") == 0)
        execv("/bin/sh", words);
    if (strcmp(way, "execve") == 0)
        execve("/bin/sh", words, environment);
    if (strcmp(way, "execvp") == 0)
        execvp("sh", words);
    if (strcmp(way, "execvpe") == 0)
        execvpe("sh", words, environment);
    if (strcmp(way, "fexecve") == 0)
        fexecve(open("/bin/sh", O_RDONLY), words, environment);
    exit(1);
}

SCENARIO(failed_exec)
{
    call_leaf(1000);
    CHECK(execlp("no-such-program", "x", NULL) == -1 && errno == ENOENT);
    call_leaf(10);
    burn(0.3);
}

/* Each program of the chain makes as many calls as its first argument says. */
SCENARIO(exec_chain)
{
    call_leaf(number_argument(0));
    if (!arguments[1])
        return;
    arguments[0] = "exec_chain";
    arguments[-1] = (char *)program;
    execv(program, arguments - 1);
    exit(1);
}
