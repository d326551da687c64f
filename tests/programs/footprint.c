/* Programs that look at what the process has used of the kernel's limited things. */
#include "scenario.h"

#include "filter.h"
#include "kernel.h"

#include <sys/mman.h>
#include <sys/resource.h>

static UNPROFILED long count_lines(const char *path, const char *start)
{
    static char line[4096];
    long count = 0;
    FILE *file = fopen(path, "r");
    CHECK(file);
    while (fgets(line, sizeof line, file))
        count += strncmp(line, start, strlen(start)) == 0;
    CHECK(fclose(file) == 0);
    return count;
}

static UNPROFILED long kib_of(const char *name)
{
    return proc_number("/proc/self/status", name);
}

static pthread_barrier_t barrier;

static void *meet_twice(void *unused)
{
    call_leaf(1);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

/* Prints the mappings and the KiB per thread while all live, and the timers once they have ended.
 */
SCENARIO(crowd)
{
    enum { THREADS = 2000 };
    static pthread_t threads[THREADS];
    pthread_attr_t small;
    CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 128 << 10) == 0);
    CHECK(pthread_barrier_init(&barrier, NULL, THREADS + 1) == 0);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], &small, meet_twice, NULL) == 0);
    pthread_barrier_wait(&barrier);
    long mappings = count_lines("/proc/self/maps", ""), kib = kib_of("VmSize:") / THREADS;
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    printf("%ld %ld %ld\n", mappings, kib, count_lines("/proc/self/timers", "ID:"));
}

static void *work_a_little(void *unused)
{
    call_leaf(1);
    return unused;
}

/* Returns the child's address space in KiB. The parent only waits for it and ends.
 *
 * A child maps a stack table at its first sample, which may come at any moment. So it is measured
 * with samples kept away. */
static UNPROFILED long become_child(void)
{
    uint64_t mask = set_real_mask(UINT64_MAX);
    pid_t child = fork();
    long kib = kib_of("VmSize:");
    set_real_mask(mask);
    if (child != 0)
        _exit(wait_for(child) != 0);
    return kib;
}

/* Prints how much more address space the 40th generation has than the 10th, in KiB. Each works
 * long enough to be sampled. */
SCENARIO(generations)
{
    long kib[40];
    for (int generation = 0; generation < 40; generation++) {
        call_leaf(1);
        burn(0.01);
        run_thread(work_a_little, NULL);
        kib[generation] = become_child();
    }
    printf("%ld\n", kib[39] - kib[9]);
}

/* Prints whether its own memory is locked, old and new. */
SCENARIO(locked)
{
    enum { NOBODY = 65534, BYTES = 1 << 20 };
    pthread_attr_t small;
    pthread_t thread;
    CHECK(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){8 << 20, 8 << 20}) == 0);
    CHECK(geteuid() != 0 || seteuid(NOBODY) == 0);
    CHECK(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
    long before = kib_of("VmLck:");
    CHECK(mmap(NULL, BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    printf("%d %ld\n", before > 500, kib_of("VmLck:") - before);
    CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 128 << 10) == 0);
    CHECK(pthread_create(&thread, &small, work_a_little, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    burn(0.1);
    CHECK(seteuid(getuid()) == 0);
}

/* Runs a command under a filter that answers one system call in a given way. */
static UNPROFILED void exec_with(unsigned call, unsigned answer)
{
    struct rule rules[] = {{LOAD_WORD, 0, 0, 0},
                           {JUMP_IF_EQUAL, 0, 1, call},
                           {RETURN, 0, 0, answer},
                           {RETURN, 0, 0, ALLOW}};
    install(rules, sizeof rules / sizeof *rules);
    execvp(arguments[0], arguments);
    CHECK(!"started");
}

enum { CLOSE_RANGE = 436, PIDFD_GETFD = 438 };

SCENARIO(without_close_range)
{
    exec_with(CLOSE_RANGE, REFUSE);
}

/* systemd's @system-service kills a process for the calls of debuggers. */
SCENARIO(as_a_service)
{
    struct rule rules[] = {{LOAD_WORD, 0, 0, 0},
                           {JUMP_IF_EQUAL, 2, 0, SYS_perf_event_open},
                           {JUMP_IF_EQUAL, 1, 0, SYS_ptrace},
                           {RETURN, 0, 0, ALLOW},
                           {RETURN, 0, 0, KILL}};
    install(rules, sizeof rules / sizeof *rules);
    exec_with(PIDFD_GETFD, KILL);
}

SCENARIO(work_and_fork)
{
    burn(0.3);
    pid_t child = fork();
    call_leaf(10);
    CHECK(child == 0 || wait_for(child) == 0);
}

/* While setenv or clearenv runs, `environ` may point to memory that has been freed. */
SCENARIO(environment_is_away)
{
    char **kept = environ;
    environ = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    call_leaf(10);
    burn(0.4);
    if (arguments[0])
        raise((int)number_argument(0));
    environ = kept;
}

SCENARIO(first_key)
{
    pthread_key_t key = 0;
    call_leaf(1);
    printf("%s\n", pthread_getspecific(key) ? "taken" : "free");
}

static void *sleep_for_ever(void *unused)
{
    while (pause())
        continue;
    return unused;
}

/* Stops a busy child with two threads again and again, and hears of it each time. */
SCENARIO(stops)
{
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        start_thread(sleep_for_ever, NULL);
        burn(100);
    }
    REPEAT (2000) {
        CHECK(usleep(200) == 0 && kill(child, SIGSTOP) == 0);
        CHECK(waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status));
        CHECK(kill(child, SIGCONT) == 0);
    }
    CHECK(kill(child, SIGKILL) == 0 && wait_for(child) == SIGKILL);
}
