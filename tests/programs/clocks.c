/* What the task clock must get right, and must not disturb. */
#include "scenario.h"

#include "filter.h"
#include "kernel.h"

#include <fcntl.h>
#include <poll.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdint.h>
#include <sys/mman.h>

#define MS 1000000L

static UNPROFILED int64_t now_ns(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

#define WORK(steps)                                    \
    for (unsigned long x = 3, i = 0; i < (steps); i++) \
    __asm__ volatile("" : "+r"(x) : "r"(x *= x))

/* How many steps of WORK take a millisecond. */
static UNPROFILED unsigned long steps_per_ms(void)
{
    double start = thread_seconds();
    WORK(10000000);
    return (unsigned long)(10000 / (thread_seconds() - start));
}

INTACT void third(unsigned long steps)
{
    WORK(steps);
}

INTACT void two_thirds(unsigned long steps)
{
    WORK(2 * steps);
}

static UNPROFILED void pace(int sleeps)
{
    unsigned long steps = steps_per_ms() / 5;
    REPEAT (2500) {
        int64_t next = (now_ns(CLOCK_MONOTONIC) / MS + 1) * MS;
        struct timespec due = {(time_t)(next / 1000000000), (long)(next % 1000000000)};
        if (sleeps)
            CHECK(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL) == 0);
        while (now_ns(CLOCK_MONOTONIC) < next)
            continue;
        third(steps);
        two_thirds(steps);
    }
}

SCENARIO(spinning)
{
    pace(0);
}

static void *sleep_in_pace(void *unused)
{
    pace(1);
    return unused;
}

SCENARIO(sleeping_in_a_thread)
{
    run_thread(sleep_in_pace, NULL);
}

/* Each tick comes this many hundredths of a tick after a round has begun. Its work takes half. */
SCENARIO(spinning_in_step)
{
    struct timespec tick;
    CHECK(clock_getres(CLOCK_MONOTONIC_COARSE, &tick) == 0);
    unsigned long steps = steps_per_ms() * (unsigned long)(tick.tv_nsec / 1000) / 2000;
    int64_t start = 0;
    for (int64_t last = 0; now_ns(CLOCK_MONOTONIC) - start > 50000;) { /* or it was held up */
        last = now_ns(CLOCK_MONOTONIC_COARSE);
        do
            start = now_ns(CLOCK_MONOTONIC);
        while (now_ns(CLOCK_MONOTONIC_COARSE) == last);
    }
    start -= tick.tv_nsec / 100 * number_argument(0);
    while (thread_seconds() < 1) {
        int64_t next =
            start + ((now_ns(CLOCK_MONOTONIC) - start) / tick.tv_nsec + 1) * tick.tv_nsec;
        while (now_ns(CLOCK_MONOTONIC) < next)
            continue;
        third(steps);
    }
}

/* How many task clocks the process has. A sample may replace its thread's clock, and for a moment
 * there are then two. So no other thread may take samples meanwhile. */
static UNPROFILED int task_clocks(void)
{
    char line[512];
    int count = 0;
    uint64_t mask = set_real_mask(UINT64_MAX);
    FILE *maps = fopen("/proc/self/maps", "r");
    CHECK(maps);
    while (fgets(line, sizeof line, maps))
        count += strstr(line, "[perf_event]") != NULL;
    CHECK(fclose(maps) == 0);
    set_real_mask(mask);
    return count;
}

/* Other programs may preempt a thread so often that it goes over to the tick, until they stop. */
static UNPROFILED int may_yet_come(int count, int wanted)
{
    return count < wanted && thread_seconds() < 10;
}

/* Prints the larger of the counts before and after some work. */
SCENARIO(count_clocks)
{
    int before = task_clocks();
    burn(0.1);
    int after = task_clocks();
    printf("%d\n", before > after ? before : after);
}

/* It asks the kernel itself, so it is built without the runtime. */
SCENARIO(is_permitted)
{
    uint64_t attributes[8] = {1 | UINT64_C(64) << 32, 1, [5] = 0x60};
    if (prctl(PR_GET_SECCOMP) == 0 && syscall(SYS_perf_event_open, attributes, 0, -1, -1, 0) >= 0)
        puts("yes");
}

static void *burn_and_return(void *unused)
{
    burn(0.03);
    return unused;
}

static volatile int is_over;

static void *start_threads(void *unused)
{
    REPEAT (20)
        run_thread(burn_and_return, NULL);
    is_over = 1;
    return unused;
}

SCENARIO(descriptors_stay_free)
{
    int lowest = dup(0);
    CHECK(close(lowest) == 0);
    pthread_t thread = start_thread(start_threads, NULL);
    while (!is_over) {
        CHECK(dup(0) == lowest);
        CHECK(close(lowest) == 0);
    }
    CHECK(pthread_join(thread, NULL) == 0);
    CHECK(task_clocks() <= 1);
}

SCENARIO(waits_go_on)
{
    unsigned long steps = steps_per_ms() / 3;
    int count = 0;
    do {
        REPEAT (1500) {
            third(steps);
            CHECK(ppoll(NULL, 0, &(struct timespec){0, 200000}, NULL) == 0);
        }
        count = task_clocks();
    } while (may_yet_come(count, 1));
    printf("%d\n", count);
}

static sem_t turns[2];

static void *take_turns(void *own)
{
    REPEAT (30000) {
        CHECK(sem_wait(own) == 0);
        CHECK(sem_post(own == turns ? turns + 1 : turns) == 0);
    }
    return NULL;
}

/* On two CPUs the threads need not switch at all, because musl's sem_wait spins first. */
SCENARIO(switch_often_then_stop)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
    CHECK(sem_init(&turns[0], 0, 1) == 0 && sem_init(&turns[1], 0, 0) == 0);
    do {
        pthread_t thread = start_thread(take_turns, turns);
        take_turns(turns + 1);
        CHECK(pthread_join(thread, NULL) == 0);
    } while (task_clocks() > 0 && thread_seconds() < 1);
    printf("%d ", task_clocks());
    while (may_yet_come(task_clocks(), 1))
        burn(0.1);
    printf("%d\n", task_clocks());
}

static UNPROFILED void filter_task_clock(unsigned verdict, int is_seen)
{
    struct rule rules[] = {{LOAD_WORD, 0, 0, 0},
                           {JUMP_IF_EQUAL, 0, 1, SYS_perf_event_open},
                           {RETURN, 0, 0, verdict},
                           {RETURN, 0, 0, ALLOW}};
    struct {
        unsigned short length;
        const struct rule *rules;
    } filter = {sizeof rules / sizeof *rules, rules};
    if (is_seen) {
        install(rules, filter.length);
    } else {
        CHECK(syscall(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
        CHECK(syscall(SYS_prctl, PR_SET_SECCOMP, MODE_FILTER, &filter) == 0);
    }
}

/* The argument is 0 for a filter that is installed by bare system calls. */
SCENARIO(filter_later)
{
    burn(0.05);
    filter_task_clock(KILL, (int)number_argument(0));
    burn(0.4);
    run_thread(burn_and_return, NULL);
    printf("%d\n", task_clocks());
}

SCENARIO(filter_and_exec)
{
    filter_task_clock(KILL, 1);
    execv(arguments[0], arguments);
    CHECK(0);
}

/* The next program unblocks the signal, of which the task clock has sent many. */
SCENARIO(exec_with_signals_pending)
{
    set_real_mask(UINT64_MAX);
    burn(0.05);
    if (arguments[1]) /* this stops the task clock */
        CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    execl(arguments[0], arguments[0], "unblock", NULL);
    CHECK(0);
}

SCENARIO(unblock)
{
    sigset_t none;
    sigemptyset(&none);
    CHECK(sigprocmask(SIG_SETMASK, &none, NULL) == 0);
    burn(0.02);
}

static volatile int handled;

static void count_signal(int number)
{
    handled += number > 0;
}

static pthread_barrier_t barrier;

static void *burn_between_counts(void *unused)
{
    while (!is_over) {
        burn(0.1);
        uint64_t mask = set_real_mask(UINT64_MAX);
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
        set_real_mask(mask);
    }
    return unused;
}

SCENARIO(take_sigprof_beside_a_thread)
{
    int count = 0;
    CHECK(pthread_barrier_init(&barrier, NULL, 2) == 0);
    pthread_t thread = start_thread(burn_between_counts, NULL);
    burn(0.05);
    set_handler(SIGPROF, count_signal, 0);
    for (int round = 1; !is_over; round++) {
        burn(0.1);
        pthread_barrier_wait(&barrier);
        count = task_clocks();
        is_over = round > 1 && !may_yet_come(count, 2);
        pthread_barrier_wait(&barrier);
    }
    CHECK(pthread_join(thread, NULL) == 0);
    CHECK(handled == 0);
    printf("%d\n", count);
}

INTACT void in_handler(int number)
{
    sigset_t mask;
    BURN(0.02);
    CHECK(number == SIGUSR1 && sigprocmask(SIG_BLOCK, NULL, &mask) == 0);
    CHECK(sigismember(&mask, SIGPROF) == 1 && sigismember(&mask, SIGSTKFLT) == 1);
    sigemptyset(&mask);
    CHECK(ppoll(NULL, 0, &(struct timespec){0, MS}, &mask) == 0);
}

/* With the argument 1 the handler may nest, and with 2 sampling must move to another signal. */
SCENARIO(masked_handler)
{
    struct sigaction action = {.sa_handler = in_handler,
                               .sa_flags = number_argument(0) == 1 ? SA_NODEFER : 0};
    sigfillset(&action.sa_mask);
    CHECK(sigaction(SIGUSR1, &action, NULL) == 0);
    if (number_argument(0) == 2)
        set_handler(SIGPROF, count_signal, 0);
    REPEAT (20)
        CHECK(raise(SIGUSR1) == 0);
    CHECK(sigaction(SIGUSR1, NULL, &action) == 0 && sigismember(&action.sa_mask, SIGPROF) == 1);
    CHECK(sigprocmask(SIG_BLOCK, NULL, &action.sa_mask) == 0 &&
          !sigismember(&action.sa_mask, SIGPROF));
}

static sigjmp_buf way_out;

static void jump_out(int number)
{
    siglongjmp(way_out, number);
}

/* No other signal shows that the handler has ended. */
SCENARIO(jump_out_of_handler)
{
    struct sigaction action = {.sa_handler = jump_out, .sa_flags = SA_NODEFER};
    sigaddset(&action.sa_mask, SIGPROF);
    CHECK(sigaction(SIGUSR1, &action, NULL) == 0);
    if (sigsetjmp(way_out, 1) == 0)
        CHECK(raise(SIGUSR1) == 0);
    set_handler(SIGPROF, count_signal, 0);
    CHECK(raise(SIGPROF) == 0 && handled == 1);
}

static void burn_in_handler(int number)
{
    burn(0.01 * (number > 0));
}

/* A sample would put a second signal frame on the stack. */
SCENARIO(masked_handler_on_disarming_stack)
{
    enum { BYTES = 1 << 16, UNUSED = 0x5a };
    static char memory[BYTES];
    size_t untouched[2] = {0, 0};
    struct sigaction action = {.sa_handler = count_signal, .sa_flags = SA_ONSTACK};
    sigfillset(&action.sa_mask);
    burn(0.001);
    for (int turn = 0; turn < 2; turn++, action.sa_handler = burn_in_handler) {
        memset(memory, UNUSED, BYTES);
        CHECK(sigaction(SIGUSR1, &action, NULL) == 0);
        CHECK(
            sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = BYTES, .ss_flags = (int)(1U << 31)},
                        NULL) == 0);
        CHECK(raise(SIGUSR1) == 0);
        while (memory[untouched[turn]] == UNUSED)
            untouched[turn]++;
    }
    CHECK(untouched[1] + 900 > untouched[0]);
}

/* On a busy machine such short rounds can dodge many ticks in a row. The work at the end gets a
 * sample that stands for them. */
SCENARIO(failed_execs)
{
    REPEAT (200) {
        burn(0.001);
        CHECK(execl("/nonexistent", "none", NULL) == -1);
    }
    burn(0.05);
    printf("%f\n", seconds_on(CLOCK_PROCESS_CPUTIME_ID));
}

/* What sampling needs, where the time is in the C library. */
SCENARIO(sample_in_tight_sandbox)
{
    static char block[1 << 20];
    static void *(*volatile fill)(void *, int, size_t) = memset;
    struct rule rules[] = {{LOAD_WORD, 0, 0, 0},
                           {JUMP_IF_EQUAL, 2, 0, SYS_futex},
                           {JUMP_IF_EQUAL, 1, 0, SYS_prctl},
                           {RETURN, 0, 0, ALLOW},
                           {RETURN, 0, 0, KILL}};
    enum { POPULATE_READ = 22 };
    if (madvise(mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, POPULATE_READ) !=
        0)
        rules[1].value = SYS_prctl; /* an older kernel needs futex */
    install(rules, sizeof rules / sizeof *rules);
    FOR_SECONDS (0.2)
        REPEAT (50) /* or it would be watching the clock */
            fill(block, 1, sizeof block);
}

INTACT void clear(void)
{
    static char block[8 << 20];
    static void *(*volatile fill)(void *, int, size_t) = memset;
    FOR_SECONDS (0.4)
        fill(block, 1, sizeof block);
}

INTACT void touch(void)
{
    enum { BYTES = 16 << 20 };
    FOR_SECONDS (0.4) {
        volatile char *memory =
            mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        CHECK(memory != MAP_FAILED);
        madvise((void *)memory, BYTES, MADV_NOHUGEPAGE);
        for (long i = 0; i < BYTES; i += 4096)
            memory[i] = 1;
        CHECK(munmap((void *)memory, BYTES) == 0);
    }
}

/* Prints the process's CPU seconds. */
SCENARIO(outside_own_code)
{
    clear();
    touch();
    burn(0.4);
    printf("%f\n", seconds_on(CLOCK_PROCESS_CPUTIME_ID));
}

SCENARIO(burn_and_exec)
{
    burn(0.3);
    execv(arguments[0], arguments);
    CHECK(0);
}

#ifdef __x86_64__
SCENARIO(generated_without_frames)
{
    /* push %rbp; xor %ebp, %ebp; 1: dec %rdi; jnz 1b; pop %rbp; ret */
    static const char code[] = "\x55\x31\xed\x48\xff\xcf\x75\xfb\x5d\xc3";
    char *page =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(page != MAP_FAILED);
    memcpy(page, code, sizeof code);
    FOR_SECONDS (0.3)
        ((void (*)(long))page)(1000000);
}
#endif
