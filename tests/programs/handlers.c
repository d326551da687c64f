/* Signal handlers that say where and how they run. */
#include "scenario.h"

#include <setjmp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>

enum { ALTERNATE_BYTES = 1 << 20, DISARMS = (int)(1U << 31) };

static char alternate[ALTERNATE_BYTES];
static char *main_frame;

static void prepare(int has_alternate, int flags)
{
    stack_t stack = {.ss_sp = alternate, .ss_size = sizeof alternate, .ss_flags = flags};
    main_frame = __builtin_frame_address(0);
    if (!has_alternate)
        stack = (stack_t){.ss_flags = SS_DISABLE};
    CHECK(sigaltstack(&stack, NULL) == 0);
}

static const char *stack_of(const char *address)
{
    if (address >= alternate && address < alternate + sizeof alternate)
        return "alternate";
    return address < main_frame + 4096 && address > main_frame - (7 << 20) ? "main" : "another";
}

static void set_action(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = flags | SA_SIGINFO};
    CHECK(sigaction(number, &action, NULL) == 0);
}

static void open_all_signals(void)
{
    sigset_t none;
    sigemptyset(&none);
    CHECK(sigprocmask(SIG_SETMASK, &none, NULL) == 0);
}

/* With SA_NODEFER a signal is blocked from its delivery until its handler starts. Another handler
 * that comes in between can see that. */
static int shows_only_own_signal;

/* It needs more room than the runtime's stack has. */
static void describe(int number, siginfo_t *info, void *context)
{
    volatile char ballast[300 << 10];
    sigset_t mask;
    (void)context;
    for (size_t i = 0; i < sizeof ballast; i += 512)
        ballast[i] = 1;
    CHECK(sigprocmask(SIG_BLOCK, NULL, &mask) == 0);
    printf("%d: code %d, on %s, blocks", number, info->si_code,
           stack_of(__builtin_frame_address(0)));
    for (int other = 1; other < 32; other++)
        if (sigismember(&mask, other) && (other == number || !shows_only_own_signal))
            printf(" %d", other);
    printf("\n");
}

/* Three signals are delivered at once, with each choice of flags, and in both ways. */
SCENARIO(several_at_once)
{
    static const int numbers[] = {SIGHUP, SIGUSR1, SIGUSR2};
    for (int choice = 0; choice < 128; choice++) {
        sigset_t during;
        prepare(choice & 8, 0);
        shows_only_own_signal = choice & 32;
        block_all_signals();
        for (int i = 0; i < 3; i++) {
            set_action(numbers[i], describe,
                       (choice & 1 << i ? SA_ONSTACK : 0) | (choice & 32 ? SA_NODEFER : 0));
            CHECK((choice & 64 ? kill(getpid(), numbers[i]) : raise(numbers[i])) == 0);
        }
        sigemptyset(&during);
        sigaddset(&during, SIGTERM);
        if (choice & 16)
            CHECK(sigsuspend(&during) == -1);
        printf("then\n");
        open_all_signals();
    }
}

static void print_value(int number, siginfo_t *info, void *context)
{
    (void)context;
    printf("%d: %d on %s\n", number - SIGRTMIN, info->si_value.sival_int,
           stack_of(__builtin_frame_address(0)));
}

SCENARIO(queued_behind_another)
{
    for (int choice = 0; choice < 8; choice++) {
        prepare(choice & 1, 0);
        set_action(SIGRTMIN, print_value, SA_ONSTACK);
        set_action(SIGRTMIN + 1, print_value,
                   (choice & 2 ? SA_ONSTACK : 0) | (choice & 4 ? SA_NODEFER : 0));
        block_all_signals();
        for (int value = 0; value < 100; value++) {
            siginfo_t info = {.si_signo = SIGRTMIN + (value > 1), .si_code = SI_QUEUE};
            info.si_value.sival_int = value;
            if (value % 3)
                CHECK(syscall(SYS_rt_tgsigqueueinfo, getpid(), getpid(), info.si_signo, &info) ==
                      0);
            else
                CHECK(sigqueue(getpid(), info.si_signo, info.si_value) == 0);
        }
        open_all_signals();
    }
}

#ifndef PELTS
#define PELTS 20000
#endif

static _Atomic long received, misplaced;
static const char *expected_stack;

static void check_place(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    received++;
    misplaced += strcmp(stack_of(__builtin_frame_address(0)), expected_stack) != 0;
}

static void *pelt(void *target)
{
    for (long sent = 0; sent < PELTS; sent++) {
        while (sent > received + 3)
            sched_yield();
        CHECK(pthread_kill(*(pthread_t *)target, SIGRTMIN + (int)(sent % 4)) == 0);
    }
    return NULL;
}

/* Signals come at any moment, also while the frame of another is on its way. */
SCENARIO(pelted)
{
    pthread_t self = pthread_self();
    for (int has_alternate = 0; has_alternate < 2; has_alternate++) {
        prepare(has_alternate, 0);
        expected_stack = has_alternate ? "alternate" : "main";
        received = 0;
        for (int i = 0; i < 4; i++)
            set_action(SIGRTMIN + i, check_place, SA_ONSTACK);
        pthread_t sender = start_thread(pelt, &self);
        while (received < PELTS)
            sched_yield();
        CHECK(pthread_join(sender, NULL) == 0);
        printf("%ld received, %ld misplaced\n", (long)received, (long)misplaced);
    }
}

enum { SET_DISPATCH = 59 };

static volatile char selector;
static volatile int dispatched;

static void count_dispatched(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    selector = 0;
    dispatched += info->si_syscall == SYS_getppid ? 1 : 1000;
}

/* Syscall user dispatch turns every system call into SIGSYS while the selector is set. */
SCENARIO(dispatching)
{
    set_action(SIGSYS, count_dispatched, 0);
    CHECK(prctl(SET_DISPATCH, 1, 0, 0, &selector) == 0);
    REPEAT (3) {
        selector = 1;
        call_leaf(10);
        for (volatile long turn = 0; turn < 200000000; turn++)
            continue;
        syscall(SYS_getppid);
    }
    CHECK(prctl(SET_DISPATCH, 0, 0, 0, 0) == 0);
    printf("%d dispatched\n", dispatched);
    burn(0.3);
}

SCENARIO(crash_while_dispatching)
{
    CHECK(prctl(SET_DISPATCH, 1, 0, 0, NULL) == 0);
    call_leaf(10);
    *(volatile int *)(long)(dispatched + 8) = 0;
}

static void count_signal(int number)
{
    (void)number;
    received++;
}

/* Many samples fall within these calls. */
SCENARIO(suspended_often)
{
    sigset_t none;
    long early = 0;
    sigemptyset(&none);
    set_handler(SIGUSR1, count_signal, 0);
    block_all_signals();
    REPEAT (200000) {
        long before = received;
        CHECK(kill(getpid(), SIGUSR1) == 0 && sigsuspend(&none) == -1 && errno == EINTR);
        early += received == before;
    }
    printf("%ld returned early\n", early);
}

static sigjmp_buf way_out;
static char *closed_page;

static void jump_out(int number)
{
    siglongjmp(way_out, number);
}

static void open_page(int number)
{
    printf("%d is handled\n", number);
    CHECK(mprotect(closed_page, 1, PROT_WRITE) == 0);
}

static void touch_closed_page(int number)
{
    closed_page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *(volatile char *)closed_page = (char)number;
}

/* `open` is the one signal that the handler does not block, or 0. */
static void set_with_full_mask(int number, void (*handler)(int), int flags, int open)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigfillset(&action.sa_mask);
    CHECK((!open || sigdelset(&action.sa_mask, open) == 0) &&
          sigaction(number, &action, NULL) == 0);
}

/* SIGSEGV was blocked before, and no longer is when the fault comes. */
SCENARIO(faults_after_being_blocked)
{
    sigset_t none;
    sigemptyset(&none);
    set_handler(SIGSEGV, open_page, 0);
    set_with_full_mask(SIGALRM, jump_out, 0, 0);
    set_with_full_mask(SIGUSR1, touch_closed_page, 0, SIGSEGV);
    if (!sigsetjmp(way_out, 1))
        raise(SIGALRM);
    CHECK(raise(SIGUSR1) == 0);
    block_all_signals();
    CHECK(raise(SIGUSR1) == 0 && sigsuspend(&none) == -1);
    CHECK(raise(SIGSEGV) == 0 && sigsuspend(&none) == -1);
    CHECK(sigprocmask(SIG_BLOCK, NULL, &none) == 0);
    printf("blocked: %d\n", sigismember(&none, SIGSEGV));
}

/* Go's runtime has such a handler too, and is treated otherwise. */
SCENARIO(with_a_crash_handler)
{
    prepare(0, 0);
    set_with_full_mask(SIGSEGV, _exit, SA_ONSTACK, 0);
    set_with_full_mask(SIGPIPE, _exit, SA_ONSTACK, 0);
    set_action(SIGUSR1, describe, SA_ONSTACK);
    CHECK(raise(SIGUSR1) == 0);
}

static void print_stack(const char *title, stack_t stack)
{
    printf("%s: %s, %zu bytes, flags %x\n", title, stack.ss_sp ? stack_of(stack.ss_sp) : "none",
           stack.ss_size, stack.ss_size ? (unsigned)stack.ss_flags : 0);
}

static void print_present_stack(void)
{
    stack_t now;
    CHECK(sigaltstack(NULL, &now) == 0);
    print_stack("sigaltstack", now);
}

static void look_at_stacks(int number, siginfo_t *info, void *context)
{
    describe(number, info, context);
    print_stack("context", ((ucontext_t *)context)->uc_stack);
    print_present_stack();
    if (number == SIGUSR1)
        CHECK(raise(SIGUSR2) == 0);
}

SCENARIO(stacks_as_handlers_see_them)
{
    set_action(SIGUSR2, look_at_stacks, SA_ONSTACK);
    for (int choice = 0; choice < 6; choice++) {
        prepare(choice > 1, choice > 3 ? DISARMS : 0);
        set_action(SIGUSR1, look_at_stacks, choice & 1 ? SA_ONSTACK : 0);
        CHECK(raise(SIGUSR1) == 0);
        print_present_stack();
    }
}

static INTACT UNPROFILED long recurse(long depth)
{
    volatile char ballast[512] = {0};
    return depth < 0 ? 0 : recurse(depth + 1) + ballast[0];
}

SCENARIO(overflow_without_alternate_stack)
{
    set_handler(SIGSEGV, _exit, SA_ONSTACK);
    call_leaf(10);
    recurse(0);
}

SCENARIO(alternate_stack_is_gone)
{
    stack_t stack = {.ss_size = ALTERNATE_BYTES};
    stack.ss_sp = mmap(NULL, ALTERNATE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(sigaltstack(&stack, NULL) == 0);
    set_handler(SIGUSR1, _exit, SA_ONSTACK);
    call_leaf(10);
    CHECK(raise(SIGUSR1) != 0);
}

#ifdef __GLIBC__
enum { FIBERS = 3 };
static ucontext_t scheduler, fibers[FIBERS];
static int running;

static void preempt(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    CHECK(swapcontext(&fibers[running], &scheduler) == 0);
#ifdef __riscv
    /* The frame holds the thread pointer, and would bring back that of the fiber's last thread. */
    __asm__ volatile("mv %0, tp" : "=r"(((ucontext_t *)context)->uc_mcontext.__gregs[REG_TP]));
#endif
}

static void run_fiber(void)
{
    for (int turn = 0;; turn++) {
        burn(0.01);
        printf("fiber %d, turn %d\n", running, turn);
        CHECK(raise(SIGUSR1) == 0);
    }
}

static void *give_turns(void *unused)
{
    stack_t before, after; /* as the kernel has them */
    CHECK(syscall(SYS_sigaltstack, NULL, &before) == 0);
    for (running = 0; running < FIBERS; running++)
        CHECK(swapcontext(&scheduler, &fibers[running]) == 0);
    CHECK(syscall(SYS_sigaltstack, NULL, &after) == 0 && after.ss_sp == before.ss_sp);
    return unused;
}

/* They are switched inside a handler, and go on in another thread. */
SCENARIO(preempted_fibers)
{
    static char stacks[FIBERS][128 << 10];
    set_action(SIGUSR1, preempt, SA_ONSTACK);
    for (int i = 0; i < FIBERS; i++) {
        CHECK(getcontext(&fibers[i]) == 0);
        fibers[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
        makecontext(&fibers[i], run_fiber, 0);
    }
    REPEAT (3) {
        give_turns(NULL);
        run_thread(give_turns, NULL);
    }
}
#endif
