/* CPU time under known stacks. */
#include "scenario.h"
#include "ticks.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <mcount.h>
#include <sys/resource.h>
#include <threads.h>

#define CALLER(name, work) \
    INTACT void name(void) \
    {                      \
        work;              \
        KEEP();            \
    }

CALLER(rare, burn(0.4))
CALLER(frequent, burn(0.005))

static UNPROFILED void print_process_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    printf("%.6f\n", (double)now.tv_sec + (double)now.tv_nsec * 1e-9);
}

SCENARIO(two_callers)
{
    rare();
    REPEAT (40)
        frequent();
    KEEP();
}

static char block[1 << 20];

SCENARIO(in_libc)
{
    static void *(*volatile fill)(void *, int, size_t) = memset;
    FOR_SECONDS (0.3)
        REPEAT (20)
            fill(block, 1, sizeof block);
}

SCENARIO(in_kernel)
{
    int zeros = open("/dev/zero", O_RDONLY);
    FOR_SECONDS (0.3)
        REPEAT (20)
            CHECK(read(zeros, block, sizeof block) > 0);
}

int compare(const void *a, const void *b)
{
    burn(0.3);
    return a < b;
}

SCENARIO(called_back)
{
    qsort(block, 2, 1, compare);
    KEEP();
}

void on_signal(int number)
{
    burn(0.3);
    CHECK(number == SIGUSR1);
}

SCENARIO(in_handler)
{
    set_handler(SIGUSR1, on_signal, SA_ONSTACK);
    CHECK(raise(SIGUSR1) == 0);
}

SCENARIO(in_the_hook)
{
    FOR_SECONDS (0.5)
        call_leaf(1000000);
}

INTACT void descend(int depth)
{
    if (depth > 1)
        descend(depth - 1);
    else
        burn(0.2);
    KEEP();
}

SCENARIO(deep)
{
    descend((int)number_argument(0));
    KEEP();
}

void branch(unsigned path, int depth);

INTACT void left(unsigned path, int depth)
{
    branch(path, depth);
    KEEP();
}

INTACT void right(unsigned path, int depth)
{
    branch(path, depth);
    KEEP();
}

/* Each path has a sample, or too few might be seen to fill the table. */
INTACT void branch(unsigned path, int depth)
{
    if (depth == 0) {
        long long ticked = ticked_ns();
        burn(0.002);
        BURN_TO_A_TICK(ticked);
    } else {
        (path & 1 ? left : right)(path >> 1, depth - 1);
    }
    KEEP();
}

CALLER(hot, burn(0.05))

SCENARIO(many_stacks)
{
    for (unsigned path = 0; path < 100; path++) {
        if (path % 10 == 0)
            hot();
        branch(path, 8);
    }
    print_process_seconds();
}

void *named_by_kernel(void *name)
{
    CHECK(pthread_setname_np(pthread_self(), name) == 0);
    burn(0.2);
    return NULL;
}

void *named_by_program(void *name)
{
    burn(0.2);
    MCOUNT_THREAD_NAME(name);
    return NULL;
}

int c11_thread(void *unused)
{
    burn(0.2);
    return unused != NULL;
}

SCENARIO(threads)
{
    thrd_t thread;
    run_thread(named_by_kernel, "first");
    run_thread(named_by_program, "a name that is too long for the kernel");
    CHECK(thrd_create(&thread, c11_thread, NULL) == thrd_success);
    CHECK(thrd_join(thread, NULL) == thrd_success);
    print_process_seconds();
}

void *brief(void *unused)
{
    burn(0.0005);
    return unused;
}

SCENARIO(short_threads)
{
    REPEAT (500)
        run_thread(brief, NULL);
    print_process_seconds();
}

CALLER(while_paused, burn(0.2))
CALLER(before_reset, burn(0.2))
CALLER(first_part, burn(0.2))
CALLER(second_part, burn(0.3))

SCENARIO(controlled)
{
    before_reset();
    mcount_reset();
    mcount_pause();
    while_paused();
    mcount_resume();
    first_part();
    CHECK(mcount_dump("copy.pprof") == 0);
    CHECK(mcount_rotate("missing/part.pprof") == -1);
    CHECK(mcount_rotate("part.pprof") == 0);
    second_part();
    KEEP();
}

SCENARIO(forks_and_execs)
{
    first_part();
    pid_t child = fork();
    if (child == 0) {
        second_part();
        _exit(0);
    }
    CHECK(wait_for(child) == 0);
    printf("%d\n", (int)child);
    if (arguments[0])
        execl(program, program, arguments[0], NULL);
}

/* Each library takes the addresses that the one before has left. */
SCENARIO(libraries_in_turn)
{
    int folder = open(".", O_RDONLY);
    for (char **name = arguments; *name; name++) {
        void *library = dlopen(*name, RTLD_NOW);
        CHECK(library);
        CHECK(chdir("/") == 0);
        ((void (*)(double))dlsym(library, "library_burn"))(0.2);
        ((int (*)(long, void (*)(void)))dlsym(library, "library_work"))(1, leaf);
        CHECK(dlclose(library) == 0);
        CHECK(fchdir(folder) == 0);
    }
}

/* Most of the children end before a tick can meet them, and on a busy machine nearly all would. So
 * every tenth stays for one. Prints the length of a tick and their CPU time, in ns. */
SCENARIO(short_children)
{
    struct timespec tick;
    CHECK(clock_getres(CLOCK_MONOTONIC_COARSE, &tick) == 0);
    REPEAT (400) {
        pid_t child = fork();
        if (child == 0) {
            long long ticked = ticked_ns();
            FOR_SECONDS (0.001)
                KEEP();
            if (repeat_ % 10 == 0)
                BURN_TO_A_TICK(ticked);
            _exit(0);
        }
        CHECK(wait_for(child) == 0);
    }
    struct rusage used;
    CHECK(getrusage(RUSAGE_CHILDREN, &used) == 0);
    printf("%ld %.0f\n", tick.tv_nsec,
           (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e9 +
               (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1e3);
}

SCENARIO(slow_forks)
{
    enum { BYTES = 200 << 20 };
    static char *volatile memory;
    CHECK((memory = malloc(BYTES)));
    mcount_pause();
    for (size_t at = 0; at < BYTES; at += 4096)
        memory[at] = 1;
    mcount_resume();
    FOR_SECONDS (0.3) {
        pid_t child = fork();
        if (child == 0)
            kill(getpid(), SIGKILL);
        wait_for(child);
    }
}

/* Needs a pid namespace of its own. */
SCENARIO(children_with_one_pid)
{
    REPEAT (3) {
        int last = open("/proc/sys/kernel/ns_last_pid", O_WRONLY);
        CHECK(write(last, "76", 2) == 2 && close(last) == 0);
        pid_t child = fork();
        if (child == 0) {
            call_leaf(10);
            _exit(0);
        }
        CHECK(child == 77 && wait_for(child) == 0);
        usleep(30000); /* the kernel tells births apart by the hundredth of a second */
    }
}
