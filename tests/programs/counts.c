/* Calls from every kind of place. */
#include "scenario.h"

#include <limits.h>
#include <setjmp.h>
#include <stdint.h>
#include <sys/time.h>
#include <threads.h>

SCENARIO(plain)
{
    call_leaf(number_argument(0));
}

static pthread_barrier_t barrier;

void *racer(void *unused)
{
    pthread_barrier_wait(&barrier);
    call_leaf(500000);
    return unused;
}

SCENARIO(racing_threads)
{
    pthread_t threads[4];
    pthread_barrier_init(&barrier, NULL, 4);
    for (int i = 0; i < 4; i++)
        threads[i] = start_thread(racer, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static int comparisons;

int compare(const void *a, const void *b)
{
    comparisons++;
    return *(const int *)a != *(const int *)b;
}

int c11_thread(void *unused)
{
    call_leaf(7);
    return unused != NULL;
}

SCENARIO(from_libc)
{
    static int zeros[300];
    qsort(zeros, 300, sizeof *zeros, compare);
    printf("%d\n", comparisons);
    thrd_t thread;
    CHECK(thrd_create(&thread, c11_thread, NULL) == thrd_success);
    CHECK(thrd_join(thread, NULL) == thrd_success);
}

static pthread_key_t key;

void key_destructor(void *value)
{
    pthread_setspecific(key, value); /* to be called again, in every round there is */
}

void *key_user(void *value)
{
    pthread_setspecific(key, value);
    return NULL;
}

SCENARIO(key_destructors)
{
    pthread_key_create(&key, key_destructor);
    REPEAT (50)
        run_thread(key_user, &key);
    printf("%d\n", 50 * PTHREAD_DESTRUCTOR_ITERATIONS);
}

static volatile sig_atomic_t alarms;
static sigjmp_buf back;

static void set_alarms(long microseconds)
{
    struct timeval every = {0, microseconds};
    setitimer(ITIMER_REAL, &(struct itimerval){every, every}, NULL);
}

void count_on_same_arc(int number)
{
    (void)number;
    call_leaf(1);
    alarms++;
}

/* Prints how often leaf was called. */
SCENARIO(signal_storm)
{
    long calls = 0;
    set_handler(SIGALRM, count_on_same_arc, 0);
    set_alarms(100);
    for (; alarms < 3000; calls += 1000)
        call_leaf(1000);
    block_all_signals();
    printf("%ld\n", calls + alarms);
}

void jump_back(int number)
{
    siglongjmp(back, number);
}

void spinning(void)
{
    KEEP();
}

SCENARIO(jumps_out_of_handlers)
{
    set_handler(SIGALRM, jump_back, 0);
    if (sigsetjmp(back, 1) == 0)
        set_alarms(200);
    if (++alarms < 500)
        for (;;)
            spinning();
    block_all_signals();
    call_leaf(1000);
}

_Noreturn void never_returns(void)
{
    exit(0);
}

SCENARIO(call_as_last_instruction)
{
    never_returns();
}

void after_it(void)
{
    KEEP();
}

void *endless(void *unused)
{
    for (;;)
        spinning();
    return unused;
}

void *spawner(void *unused)
{
    for (;;)
        run_thread(key_user, NULL);
    return unused;
}

SCENARIO(exit_while_threads_run)
{
    pthread_key_create(&key, NULL);
    start_thread(endless, NULL);
    start_thread(spawner, NULL);
    call_leaf(100000);
}

/* The layout that users' binaries rely on, written out again so that a change is noticed. */
extern _Thread_local struct {
    char *slots;
    uintptr_t mask;
} __mcount_view_v1 __attribute__((weak));

static uintptr_t marked_caller;

INTACT void marked(void)
{
    marked_caller = (uintptr_t)__builtin_return_address(0);
    KEEP();
}

INTACT void call_marked(long times)
{
    REPEAT (times)
        marked();
    KEEP();
}

/* Finds the arc as the hit path does, and moves its count to just below 2^32. */
SCENARIO(count_passes_32_bits)
{
    call_marked(1);
    for (uintptr_t callee = (uintptr_t)marked; callee < (uintptr_t)marked + 64; callee++) {
        uintptr_t offset = (marked_caller * 0xd72e3 + callee) & __mcount_view_v1.mask;
        if (offset == 0)
            continue;
        for (uintptr_t way = 0; way <= 16; way += 16) {
            char *arc = __mcount_view_v1.slots + 2 * (offset ^ way);
            if (*(uintptr_t *)arc == marked_caller && *(uintptr_t *)(arc + 8) == callee) {
                *(uint64_t *)(arc + 16) = UINT32_MAX - 4;
                call_marked(10);
                return;
            }
        }
    }
    puts("no slot"); /* one arc in 256 has no slot, depending on the load address */
}
