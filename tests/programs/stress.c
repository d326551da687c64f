/* Threads that start and end, forks, two libraries that take turns at one address, snapshots and a
 * storm of signals, all at once. Prints the calls of leaf, and of library_leaf in each library.
 * With a third argument it rotates whole-process profiles. */
#include "scenario.h"

#include <dlfcn.h>
#include <mcount.h>
#include <stdatomic.h>
#include <sys/time.h>

enum { ROUNDS = 40 };

static atomic_long leaf_calls, library_calls[2];

static void count_leaf(long calls)
{
    call_leaf(calls);
    leaf_calls += calls;
}

void on_alarm(int number)
{
    (void)number;
    count_leaf(1);
}

void *brief(void *unused)
{
    count_leaf(2000);
    return unused;
}

void *start_threads(void *unused)
{
    REPEAT (5 * ROUNDS)
        run_thread(brief, NULL);
    return unused;
}

void *fork_children(void *unused)
{
    REPEAT (ROUNDS / 2) {
        pid_t child = fork();
        if (child == 0) {
            call_leaf(300);
            _exit(0);
        }
        CHECK(wait_for(child) == 0);
        leaf_calls += 300;
    }
    return unused;
}

/* Each thread uses both libraries, so it meets the same addresses in either. */
void *load_libraries(void *first)
{
    for (int round = 0; round < 5 * ROUNDS; round++) {
        int which = (round + *(int *)first) % 2;
        long calls = 10 + which;
        void *library = dlopen(arguments[which], RTLD_NOW);
        CHECK(library);
        ((int (*)(long, void *))dlsym(library, "library_work"))(calls, NULL);
        library_calls[which] += calls;
        CHECK(dlclose(library) == 0);
    }
    return NULL;
}

void *take_snapshots(void *unused)
{
    for (int round = 0; round < ROUNDS; round++) {
        char name[32];
        CHECK(snprintf(name, sizeof name, arguments[2] ? "part%d.pprof" : "gmon.out.part%d",
                       round) > 0);
        CHECK((round % 2 ? mcount_rotate(name) : mcount_dump("snapshot")) == 0);
    }
    return unused;
}

SCENARIO(everything)
{
    struct timeval every = {0, 200};
    set_handler(SIGALRM, on_alarm, SA_RESTART);
    setitimer(ITIMER_REAL, &(struct itimerval){every, every}, NULL);
    pthread_t threads[] = {
        start_thread(start_threads, NULL),       start_thread(fork_children, NULL),
        start_thread(load_libraries, &(int){0}), start_thread(load_libraries, &(int){1}),
        start_thread(take_snapshots, NULL),
    };
    block_all_signals();
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++)
        pthread_join(threads[i], NULL);
    printf("%ld %ld %ld\n", leaf_calls, library_calls[0], library_calls[1]);
}
