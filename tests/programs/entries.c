/* Busy calls that MCOUNT_PATCH counts at the callee's entry, and calls whose callee it copies. Each
 * scenario prints how often it made each of its calls. */
#include "past_the_hook.h"
#include "rewritten.h"
#include "scenario.h"
#include "two_children.h"

#include <dlfcn.h>
#include <mcount.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

#ifdef WITH_SECCOMP
#include "unwritable.h"
#endif

/* A call of the hook that lay across two cache lines would stay. */
#define BUSY __attribute__((aligned(128))) INTACT

enum { SITES = 32, RACING_CALLS = 20000000 };

BUSY void target(void)
{
    KEEP();
}

static void (*volatile pointer)(void) = target;

/* clang-format off */
#define EIGHT(make, n) make(n##0) make(n##1) make(n##2) make(n##3) make(n##4) make(n##5) make(n##6) make(n##7)
#define ALL(make) EIGHT(make, 0) EIGHT(make, 1) EIGHT(make, 2) EIGHT(make, 3)
#define SITE(n) BUSY void site_##n(void) { pointer(); KEEP(); }
#define SITE_NAME(n) site_##n,
ALL(SITE)
static void (*const volatile sites[SITES])(void) = {ALL(SITE_NAME)};
/* clang-format on */

static long first_site, end_site = 1;

static INTACT UNPROFILED void call_sites(void)
{
    for (long i = first_site; i < end_site; i++)
        sites[i]();
}

static UNPROFILED long repeat(long times)
{
    REPEAT (times)
        call_sites();
    return times;
}

/* The last site comes too seldom to be known. */
SCENARIO(callers)
{
    end_site = number_argument(0);
    long calls = call_until_past_the_hook(call_sites);
    REPEAT (100)
        sites[SITES - 1]();
    printf("%ld\n", calls);
}

SCENARIO(until_rewritten)
{
    struct code code = code_of(target);
    long calls = 0;
    while (!is_rewritten(&code))
        calls += repeat(1000);
    printf("%ld\n", calls + repeat(100000));
}

SCENARIO(too_many_callers)
{
    struct code code = code_of(target);
    long calls = call_until_past_the_hook(call_sites);
    CHECK(is_rewritten(&code));
    first_site = 1;
    end_site = SITES;
    FOR_SECONDS (20) {
        repeat(2000);
        if (!is_rewritten(&code))
            break;
    }
    FOR_SECONDS (0.1) {
        repeat(2000);
        CHECK(!is_rewritten(&code));
    }
    printf("%ld\n", calls);
}

/* None of the new callers is busy, as this program is slow. */
SCENARIO(many_rare_callers)
{
    struct code code = code_of(target);
    call_until_past_the_hook(call_sites);
    CHECK(is_rewritten(&code));
    first_site = 1;
    end_site = SITES;
    FOR_SECONDS (20) {
        call_sites();
        BURN(0.001);
        if (!is_rewritten(&code))
            return;
    }
    CHECK(!"the hook is back");
}

/* Its calls add up, but never to many at a time. */
SCENARIO(rare_calls)
{
    struct code code = code_of(target);
    REPEAT (500) {
        repeat(10);
        BURN(0.001);
    }
    CHECK(!is_rewritten(&code));
}

/* Prints whether the trampoline's first count is one instruction, incq ADDRESS(%rip). */
SCENARIO(form_of_count)
{
    struct code code = code_of(target);
    call_until_past_the_hook(call_sites);
    const unsigned char *jump = (const unsigned char *)target;
    while (*jump == code.bytes[jump - (const unsigned char *)target])
        jump++;
    int32_t distance = 0;
    CHECK(*jump == 0xe9);
    memcpy(&distance, jump + 1, sizeof distance);
    puts(memmem(jump + 5 + distance, 24, "\x48\xff\x05", 3) ? "fixed" : "for each thread");
}

static volatile long traps;

static UNPROFILED void count_trap(int number)
{
    CHECK(number == SIGTRAP && ++traps < 10000);
}

/* With the CPU's trap flag, a known caller and then a stranger. */
SCENARIO(stepping_itself)
{
    set_handler(SIGTRAP, count_trap, 0);
    long calls = call_until_past_the_hook(call_sites);
    sites[1]();
    __asm__ volatile("pushf; orq $0x100, (%%rsp); popf" ::: "memory", "cc");
    call_sites();
    sites[1]();
    __asm__ volatile("pushf; andq $~0x100, (%%rsp); popf" ::: "memory", "cc");
    CHECK(traps > 10);
    printf("%ld\n", calls + 3);
}

#ifdef WITH_MANY_SITES
/* 41 functions that each call `target` directly from 200 places. */
extern void (*const groups[41])(void);
__asm__(".pushsection .data\n"
        "groups:\n"
        ".rept 41\n"
        "    .quad 1f\n"
        "    .pushsection .text\n"
        "1:  push %rax\n"
        "    .rept 200\n"
        "    .balign 8\n"
        "    call target\n"
        "    .endr\n"
        "    pop %rax\n"
        "    ret\n"
        "    .popsection\n"
        ".endr\n"
        ".popsection");

/* The last group finds the counters used up. */
SCENARIO(too_many_sites)
{
    long calls = 0;
    for (int i = 0; i < 40; i++)
        calls += call_until_past_the_hook(groups[i]);
    FOR_SECONDS (0.3) {
        REPEAT (100)
            groups[40]();
        calls += 100;
    }
    printf("%ld\n", 200 * calls);
}
#endif

/* Each phase has eight other callers, and each comes again. Prints a line for each. */
SCENARIO(phases)
{
    long calls[SITES / 8] = {0};
    for (long phase = 0; phase < 3 * SITES / 8; phase++) {
        first_site = phase * 8 % SITES;
        end_site = first_site + 8;
        calls[first_site / 8] += call_until_past_the_hook(call_sites);
    }
    for (int i = 0; i < SITES / 8; i++)
        printf("%ld\n", calls[i]);
}

void jumper(void);
__asm__(".pushsection .text\n"
        ".type jumper, @function\n"
        "jumper: jmp target\n"
        ".size jumper, . - jumper\n"
        ".popsection");

BUSY void tail_caller(void)
{
    jumper();
    KEEP();
}

SCENARIO(tail_call)
{
    printf("%ld\n", call_until_past_the_hook(tail_caller));
}

static long comparisons;

BUSY int compare(const void *a, const void *b)
{
    comparisons++;
    return *(const int *)a - *(const int *)b;
}

static UNPROFILED void sort(void)
{
    int numbers[] = {3, 1, 2};
    qsort(numbers, 3, sizeof *numbers, compare);
    CHECK(numbers[0] == 1 && numbers[2] == 3);
}

SCENARIO(called_back)
{
    call_until_past_the_hook(sort);
    printf("%ld\n", comparisons);
}

/* Two copies of a call, whose addresses differ only in the high half. The second is seldom run. */
SCENARIO(twin_callers)
{
    static const unsigned char call[] = {0x50, 0xff, 0xd7, 0x58, 0xc3};
    size_t apart = (size_t)1 << 32;
    char *first = mmap(NULL, apart + 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(first != MAP_FAILED);
    for (char *page = first; page <= first + apart; page += apart) {
        CHECK(mprotect(page, 4096, PROT_READ | PROT_WRITE | PROT_EXEC) == 0);
        memcpy(page, call, sizeof call);
    }
    struct code code = code_of(target);
    long calls = 0;
    for (; !is_rewritten(&code); calls++)
        ((void (*)(void (*)(void)))first)(target);
    unsigned long before = hook_activity();
    ((void (*)(void (*)(void)))(first + apart))(target);
    CHECK(hook_activity() != before);
    printf("%ld\n", calls + 1);
}

#ifdef WITH_NESTED
static void (*volatile nested_pointer)(void);

BUSY void nested_caller(void)
{
    nested_pointer();
    KEEP();
}

SCENARIO(nested_function)
{
    long calls = 0;
    BUSY void nested(void)
    {
        calls++;
    }
    nested_pointer = nested;
    call_until_past_the_hook(nested_caller);
    printf("%ld\n", calls);
}
#endif

#ifndef PRELOADED
/* Prints the calls of the last profile. `first` gets 100,000, and each child 7,000. */
SCENARIO(controlled)
{
    call_until_past_the_hook(call_sites);
    mcount_reset();
    repeat(100000);
    CHECK(mcount_rotate("first") == 0);
    long calls = repeat(10);
    call_in_two_children(repeat, 7000);
    mcount_pause();
    repeat(100000);
    mcount_resume();
    calls += repeat(100);
    printf("%ld\n", calls + call_until_past_the_hook(call_sites));
}
#endif

/* Threads that come after the process has counted as one thread */

static sem_t is_finished;
static atomic_int racers;

/* Like code that was built without -pg. */
static INTACT UNPROFILED void call_directly(void)
{
    target();
    KEEP();
}

static void (*volatile racing_call)(void) = call_sites;

static UNPROFILED void meet(void)
{
    for (racers++; racers < 2;)
        continue;
}

static UNPROFILED void *race(void *unused)
{
    meet();
    REPEAT (RACING_CALLS)
        racing_call();
    CHECK(sem_post(&is_finished) == 0);
    return unused;
}

static UNPROFILED void race_for_timer(union sigval unused)
{
    race(unused.sival_ptr);
}

static UNPROFILED void *race_and_vanish(void *unused)
{
    race(unused);
    syscall(SYS_exit, 0);
    return unused;
}

static UNPROFILED void start_unseen_thread(void (*function)(union sigval))
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = function};
    timer_t timer;
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL) == 0);
}

static UNPROFILED void await_racers(void)
{
    REPEAT (2)
        while (sem_wait(&is_finished) != 0)
            continue;
}

/* "unseen" is a thread that the C library starts itself, and "bare" one that ends with no notice.
 */
SCENARIO(second_thread)
{
    if (strcmp(arguments[1], "unprofiled") == 0)
        racing_call = call_directly;
    long calls = call_until_past_the_hook(racing_call);
#ifdef WITH_SECCOMP
    forbid_writable_code();
#endif
    CHECK(sem_init(&is_finished, 0, 0) == 0);
    if (strcmp(arguments[0], "unseen") == 0)
        start_unseen_thread(race_for_timer);
    else
        start_thread(strcmp(arguments[0], "bare") == 0 ? race_and_vanish : race, NULL);
    race(NULL);
    await_racers();
    printf("%ld\n", calls + 2L * RACING_CALLS);
}

static pthread_barrier_t all_have_called;

/* As on many cores, each thread has calls that no review has seen when one makes the trampoline. */
static UNPROFILED void *call_in_crowd(void *calls)
{
    uint64_t ticks = 1U << (SIGPROF - 1);
    CHECK(syscall(SYS_rt_sigprocmask, SIG_BLOCK, &ticks, NULL, sizeof ticks) == 0);
    *(long *)calls = repeat(1000000);
    pthread_barrier_wait(&all_have_called);
    CHECK(syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &ticks, NULL, sizeof ticks) == 0);
    *(long *)calls += call_until_past_the_hook(call_sites);
    unsigned long before = hook_activity();
    FOR_SECONDS (0.02)
        *(long *)calls += repeat(1000);
    CHECK(hook_activity() == before);
    return NULL;
}

SCENARIO(crowd)
{
    enum { THREADS = 32 };
    pthread_t threads[THREADS];
    long calls[THREADS], all = 0;
    CHECK(pthread_barrier_init(&all_have_called, NULL, THREADS) == 0);
    for (int i = 0; i < THREADS; i++)
        threads[i] = start_thread(call_in_crowd, &calls[i]);
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
        all += calls[i];
    }
    printf("%ld\n", all);
}

/* An unseen thread gets into the middle of a profiled function without being counted. */
#if defined(WITH_STOP) || defined(WITH_FIBER)
static void (*volatile halfway)(void);

BUSY void call_from_the_middle(long times)
{
    if (halfway)
        halfway();
    REPEAT (times)
        pointer();
    KEEP();
}

static UNPROFILED void warm_up(void)
{
    call_from_the_middle(1);
}

static UNPROFILED void race_from_the_middle(union sigval unused)
{
    (void)unused;
    call_from_the_middle(RACING_CALLS);
    CHECK(sem_post(&is_finished) == 0);
}
#endif

#ifdef WITH_STOP
#include <sys/gmon.h>

SCENARIO(thread_during_a_stop)
{
    call_until_past_the_hook(warm_up);
    _mcleanup();
    halfway = meet;
    CHECK(sem_init(&is_finished, 0, 0) == 0);
    start_unseen_thread(race_from_the_middle);
    while (racers == 0)
        continue;
    monstartup(0, 0);
    race_from_the_middle((union sigval){0});
    await_racers();
    printf("%ld\n", 2L * RACING_CALLS);
}
#endif

#ifdef WITH_FIBER
static ucontext_t fiber, outside;

static UNPROFILED void yield_and_meet(void)
{
    halfway = meet;
    CHECK(swapcontext(&fiber, &outside) == 0);
    meet();
}

static UNPROFILED void run_fiber(void)
{
    race_from_the_middle((union sigval){0});
}

static UNPROFILED void resume_fiber(union sigval unused)
{
    (void)unused;
    CHECK(swapcontext(&outside, &fiber) == 0);
}

SCENARIO(thread_resumes_a_fiber)
{
    static char stack[64 << 10];
    long calls = call_until_past_the_hook(warm_up);
    CHECK(sem_init(&is_finished, 0, 0) == 0 && getcontext(&fiber) == 0);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_link = &outside;
    makecontext(&fiber, run_fiber, 0);
    halfway = yield_and_meet;
    resume_fiber((union sigval){0});
    start_unseen_thread(resume_fiber);
    race_from_the_middle((union sigval){0});
    await_racers();
    printf("%ld\n", calls + 2L * RACING_CALLS);
}
#endif

/* Libraries that call back, one after the other at the same address */

static void (*call_back)(void (*)(void));

static UNPROFILED void call_through_library(void)
{
    call_back(target);
}

SCENARIO(callers_in_turn)
{
    for (char **path = arguments; *path; path++) {
        void *library = dlopen(*path, RTLD_NOW);
        CHECK(library);
        call_back = (void (*)(void (*)(void)))dlsym(library, "call_back");
        printf("%s %ld\n", *path, call_until_past_the_hook(call_through_library));
        CHECK(dlclose(library) == 0);
    }
}

/* Faults in the copy of a callee */

static volatile int one = 1, *volatile address = &one, divisor = 1;
static sigjmp_buf back;

BUSY int faulty(void)
{
    return *address / divisor; // NOLINT: it is what is tested
}

BUSY void call_faulty(void)
{
    CHECK(faulty() == 1);
}

static UNPROFILED void check_place(int number, siginfo_t *info, void *context)
{
    uintptr_t pc = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    CHECK(pc - (uintptr_t)faulty < 128);
    CHECK((uintptr_t)info->si_addr == (number == SIGFPE ? pc : 8));
    siglongjmp(back, 1);
}

SCENARIO(faults)
{
    struct sigaction action = {.sa_sigaction = check_place, .sa_flags = SA_SIGINFO};
    CHECK(sigaction(SIGSEGV, &action, NULL) == 0 && sigaction(SIGFPE, &action, NULL) == 0);
    printf("%ld\n", call_until_past_the_hook(call_faulty) + 2);
    address = (int *)8;
    if (!sigsetjmp(back, 1)) {
        call_faulty();
        CHECK(!"SIGSEGV");
    }
    address = &one;
    divisor = 0;
    if (!sigsetjmp(back, 1)) {
        call_faulty();
        CHECK(!"SIGFPE");
    }
}

/* A handler that the runtime does not know of sees what a core dump would. */
SCENARIO(unhandled_fault)
{
    struct {
        void (*handler)(int, siginfo_t *, void *);
        unsigned long flags;
        void *restorer;
        uint64_t mask;
    } action = {check_place, SA_SIGINFO | 0x04000000, abort, 0};
    printf("%ld\n", call_until_past_the_hook(call_faulty) + 1);
    CHECK(syscall(SYS_rt_sigaction, SIGSEGV, &action, NULL, sizeof action.mask) == 0);
    address = (int *)8;
    if (!sigsetjmp(back, 1))
        call_faulty();
}
