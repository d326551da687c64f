/* Delivers a signal at every instruction of one profiled call, with a fresh child for each. A first
 * child is stepped through the call; the others run to a breakpoint, which is much faster. x86
 * only.
 *
 * The first argument is the state that the call finds, the second what the handler does. Each child
 * makes the call, then nine more on the same arc. Prints the number of children. */
#include "grid.h"
#include "scenario.h"

#include <dirent.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>

#ifdef __x86_64__
#define PC_OFFSET offsetof(struct user_regs_struct, rip)
#else
#define PC_OFFSET offsetof(struct user_regs_struct, eip)
#endif

enum { MOST_STEPS = 10000, BREAKPOINT = 0xcc };

#ifdef WITH_TRAMPOLINE
#include "past_the_hook.h"

#include <execinfo.h>

long checked_call(void), other_call(void); /* in call_sites.S */
#endif

static sigjmp_buf back;
static void *outer_frame; /* where `traced` returns to */
static int pipe_ends[2];
static long path[MOST_STEPS]; /* the instructions that a signal can interrupt, in order */

static UNPROFILED bool is(int which, const char *word)
{
    return strcmp(arguments[which], word) == 0;
}

/* The last target is called by nothing else. */
static INTACT UNPROFILED void the_call(void)
{
#ifdef WITH_TRAMPOLINE
    CHECK(checked_call() == 0);
#else
    sites[0](GRID_SIZE - 1, GRID_SIZE);
#endif
    KEEP();
}

static UNPROFILED void fill(int first_site, int end_site)
{
    for (int site = first_site; site < end_site; site++)
        sites[site](0, GRID_SIZE - 1);
}

static UNPROFILED void check_backtrace(void)
{
#ifdef WITH_TRAMPOLINE
    void *frames[32];
    int depth = backtrace(frames, 32);
    while (depth > 0 && frames[depth - 1] != outer_frame)
        depth--;
    CHECK(depth > 0);
#endif
}

static UNPROFILED void handler(int number)
{
    check_backtrace();
    if (is(1, "grows"))
        fill(8, 12);
    the_call();
    if (is(1, "jumps"))
        siglongjmp(back, number);
}

static UNPROFILED int traced(void *unused)
{
    pid_t pid = getpid();
    pid_t tid = (pid_t)syscall(SYS_gettid);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL); /* a timer's thread starts with all blocked */
    uint64_t ticks = 1U << (SIGPROF - 1);      /* which would stop it for the tracer */
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &ticks, NULL, sizeof ticks);
    outer_frame = __builtin_return_address(0);
    CHECK(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0);
    CHECK(write(pipe_ends[1], &tid, sizeof tid) == sizeof tid);
    if (sigsetjmp(back, 1) == 0) {
        syscall(SYS_tgkill, pid, tid, SIGURG);
        the_call();
        syscall(SYS_tgkill, pid, tid, SIGURG);
    }
    REPEAT (9)
        the_call();
    return unused != NULL;
}

static sem_t is_finished;

static UNPROFILED void run_traced(union sigval unused)
{
    traced(unused.sival_ptr);
    CHECK(sem_post(&is_finished) == 0);
}

/* The C library starts a timer's thread itself, so no wrapper takes it in before its first call. */
static UNPROFILED void run_in_unseen_thread(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = run_traced};
    timer_t timer;
    CHECK(sem_init(&is_finished, 0, 0) == 0 && timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL) == 0);
    while (sem_wait(&is_finished) != 0)
        continue;
}

static UNPROFILED void child(void)
{
    set_handler(SIGUSR1, handler, 0);
    if (is(0, "new_thread")) { /* one that the runtime first meets in the hook */
        run_in_unseen_thread();
        exit(0);
    }
    if (is(0, "crowded"))
        fill(1, 3);
    if (is(0, "hit"))
        the_call();
    exit(traced(NULL));
}

/* Returns the signal that stopped the thread. */
static UNPROFILED int resume(int request, pid_t tid)
{
    int status = 0;
    do {
        CHECK(ptrace(request, tid, NULL, NULL) == 0);
        CHECK(waitpid(tid, &status, __WALL) == tid && WIFSTOPPED(status));
    } while (WSTOPSIG(status) == SIGPROF); /* a new thread's timer, under MCOUNT_PATCH */
    return WSTOPSIG(status);
}

static UNPROFILED bool blocks_signals(pid_t tid)
{
    uint64_t mask = 0;
    CHECK(ptrace(PTRACE_GETSIGMASK, tid, sizeof mask, &mask) == 0);
    return mask >> (SIGUSR1 - 1) & 1;
}

static UNPROFILED long pc_of(pid_t tid)
{
    return ptrace(PTRACE_PEEKUSER, tid, PC_OFFSET, NULL);
}

static UNPROFILED bool sleeps(pid_t pid, pid_t tid)
{
    char text[128];
    CHECK(snprintf(text, sizeof text, "/proc/%d/task/%d/stat", (int)pid, (int)tid) > 0);
    FILE *file = fopen(text, "r");
    CHECK(file && fgets(text, sizeof text, file) && fclose(file) == 0);
    CHECK(!strstr(text, ") Z "));
    return strstr(text, ") S ") != NULL;
}

/* The main thread and the one that the C library keeps for timers are not traced, so a breakpoint
 * would kill them. On their way to sleep they run code that the traced one runs too: on i386, all
 * system calls go through one function. */
static UNPROFILED void await_other_threads(pid_t pid, pid_t tid)
{
    char folder[32];
    CHECK(snprintf(folder, sizeof folder, "/proc/%d/task", (int)pid) > 0);
    DIR *tasks = opendir(folder);
    CHECK(tasks);
    for (struct dirent *task; (task = readdir(tasks));) {
        pid_t other = (pid_t)strtol(task->d_name, NULL, 10);
        while (other > 0 && other != tid && !sleeps(pid, other))
            usleep(100);
    }
    CHECK(closedir(tasks) == 0);
}

/* Returns its thread, stopped just before the call. */
static UNPROFILED pid_t start_child(pid_t *pid)
{
    pid_t tid = 0;
    int status = 0;
    *pid = fork();
    if (*pid == 0)
        child();
    CHECK(read(pipe_ends[0], &tid, sizeof tid) == sizeof tid);
    CHECK(waitpid(tid, &status, __WALL) == tid && WSTOPSIG(status) == SIGURG);
    if (tid != *pid)
        await_other_threads(*pid, tid);
    return tid;
}

static UNPROFILED void interrupt_and_finish(pid_t tid, pid_t pid)
{
    CHECK(syscall(SYS_tgkill, pid, tid, SIGUSR1) == 0);
    CHECK(ptrace(PTRACE_DETACH, tid, NULL, NULL) == 0);
    CHECK(wait_for(pid) == 0);
}

static UNPROFILED long record_path(pid_t tid)
{
    long length = 0;
    while (resume(PTRACE_SINGLESTEP, tid) != SIGURG) {
        while (blocks_signals(tid))
            resume(PTRACE_SYSCALL, tid);
        CHECK(length < MOST_STEPS);
        path[length++] = pc_of(tid);
    }
    return length - 1; /* the last is where the closing signal arrives */
}

/* Runs on until the thread is at `pc` again, with signals open. */
static UNPROFILED void run_to(pid_t tid, long pc)
{
    long code = ptrace(PTRACE_PEEKTEXT, tid, pc, NULL);
    do {
        resume(PTRACE_SINGLESTEP, tid);
        while (blocks_signals(tid))
            resume(PTRACE_SYSCALL, tid);
        if (pc_of(tid) == pc)
            return;
        CHECK(ptrace(PTRACE_POKETEXT, tid, pc, (code & ~0xffL) | BREAKPOINT) == 0);
        CHECK(resume(PTRACE_CONT, tid) == SIGTRAP && pc_of(tid) == pc + 1);
        CHECK(ptrace(PTRACE_POKETEXT, tid, pc, code) == 0);
        CHECK(ptrace(PTRACE_POKEUSER, tid, PC_OFFSET, pc) == 0);
    } while (blocks_signals(tid));
}

#ifdef WITH_TRAMPOLINE
/* "behind_another" has a busier caller beside ours, and "stranger" has only that one. */
static UNPROFILED void warm_up(void)
{
    bool has_other = is(0, "behind_another") || is(0, "stranger");
    REPEAT (has_other ? 3 : 0)
        CHECK(other_call() == 0);
    if (!is(0, "stranger"))
        the_call();
}
#endif

SCENARIO(step)
{
#ifdef WITH_TRAMPOLINE
    call_until_past_the_hook(warm_up);
    CHECK(backtrace(&outer_frame, 1) == 1);
#endif
    CHECK(pipe(pipe_ends) == 0);
    pid_t pid = 0;
    pid_t tid = start_child(&pid);
    long length = record_path(tid);
    interrupt_and_finish(tid, pid);
    for (long step = 0; step < length; step++) {
        tid = start_child(&pid);
        for (long earlier = 0; earlier <= step; earlier++)
            if (path[earlier] == path[step])
                run_to(tid, path[step]);
        interrupt_and_finish(tid, pid);
    }
    printf("%ld\n", length + 1);
}
