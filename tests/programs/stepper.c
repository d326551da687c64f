/* Delivers a signal at every instruction of one profiled call, with a fresh child for each.
 *
 * The first argument is the state that the hook finds, the second what the handler does. Each child
 * makes the call, then nine more on the same arc. Prints the number of children. */
#include "grid.h"
#include "scenario.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <threads.h>

static sigjmp_buf back;
static int to_tracer;

static UNPROFILED bool is(int which, const char *word)
{
    return strcmp(arguments[which], word) == 0;
}

/* The last target is called by nothing else. */
static UNPROFILED void the_call(void)
{
    sites[0](GRID_SIZE - 1, GRID_SIZE);
    KEEP();
}

static UNPROFILED void fill(int first_site, int end_site)
{
    for (int site = first_site; site < end_site; site++)
        sites[site](0, GRID_SIZE - 1);
}

static UNPROFILED void handler(int number)
{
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
    CHECK(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0);
    CHECK(write(to_tracer, &tid, sizeof tid) == sizeof tid);
    if (sigsetjmp(back, 1) == 0) {
        syscall(SYS_tgkill, pid, tid, SIGURG);
        the_call();
        syscall(SYS_tgkill, pid, tid, SIGURG);
    }
    REPEAT (9)
        the_call();
    return unused != NULL;
}

static UNPROFILED void child(void)
{
    set_handler(SIGUSR1, handler, 0);
    if (is(0, "new_thread")) { /* one that the runtime first meets in the hook */
        thrd_t thread;
        CHECK(thrd_create(&thread, traced, NULL) == thrd_success);
        CHECK(thrd_join(thread, NULL) == thrd_success);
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
    CHECK(ptrace(request, tid, NULL, NULL) == 0);
    CHECK(waitpid(tid, &status, __WALL) == tid && WIFSTOPPED(status));
    return WSTOPSIG(status);
}

static UNPROFILED bool blocks_signals(pid_t tid)
{
    uint64_t mask = 0;
    CHECK(ptrace(PTRACE_GETSIGMASK, tid, sizeof mask, &mask) == 0);
    return mask >> (SIGUSR1 - 1) & 1;
}

/* False if the call was over before that many steps. */
static UNPROFILED bool interrupt_after(long steps, int from_child)
{
    pid_t tid = 0;
    int status = 0;
    CHECK(read(from_child, &tid, sizeof tid) == sizeof tid);
    CHECK(waitpid(tid, &status, __WALL) == tid && WSTOPSIG(status) == SIGURG);
    bool over = false;
    for (long step = 0; step < steps && !over; step++) {
        over = resume(PTRACE_SINGLESTEP, tid) == SIGURG;
        while (blocks_signals(tid))
            resume(PTRACE_SYSCALL, tid);
    }
    CHECK(syscall(SYS_tkill, tid, SIGUSR1) == 0);
    CHECK(ptrace(PTRACE_DETACH, tid, NULL, NULL) == 0);
    return !over;
}

SCENARIO(step)
{
    int ends[2];
    CHECK(pipe(ends) == 0);
    to_tracer = ends[1];
    long children = 0;
    for (bool more = true; more; children++) {
        pid_t pid = fork();
        if (pid == 0)
            child();
        more = interrupt_after(children, ends[0]);
        CHECK(wait_for(pid) == 0);
    }
    printf("%ld\n", children);
}
