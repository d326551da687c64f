/* What a program can see of signals, threads and descriptors. It needs no runtime to link. */
#include "scenario.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <setjmp.h>
#include <sys/signalfd.h>
#include <sys/time.h>

static volatile sig_atomic_t handled;

void count_signal(int number)
{
    (void)number;
    handled++;
}

static void print_set(const char *title, const sigset_t *set)
{
    printf("%s:", title);
    for (int number = 1; number <= 64; number++)
        if (sigismember(set, number) == 1)
            printf(" %d", number);
    printf("\n");
}

static void *print_mask(void *title)
{
    sigset_t mask;
    sigemptyset(&mask);
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    print_set(title, &mask);
    return NULL;
}

static void print_actions(void)
{
    for (int number = 0; number <= 65; number++) {
        struct sigaction action = {0};
        int result = sigaction(number, NULL, &action);
        printf("%d: %d %d %d %x", number, result, action.sa_handler == SIG_DFL,
               action.sa_handler == count_signal, (unsigned)action.sa_flags);
        print_set("", &action.sa_mask);
    }
}

static void print_stack(void)
{
    stack_t stack;
    sigaltstack(NULL, &stack);
    printf("stack: %d %zu\n", stack.ss_flags, stack.ss_size);
}

static void print_entries(const char *folder)
{
    int count = 0;
    DIR *entries = opendir(folder);
    CHECK(entries);
    while (readdir(entries))
        count++;
    closedir(entries);
    printf("%s: %d\n", folder, count);
}

static void block_all_for_now(int number)
{
    (void)number;
    block_all_signals();
}

/* The output is compared with that of a build without the runtime. */
SCENARIO(observe)
{
    static char own_stack[1 << 16];
    static sigjmp_buf blocked;
    printf("errno: %d\n", errno);
    print_entries("/proc/self/fd");
    print_entries("/proc/self/task");
    print_actions();
    set_handler(SIGTERM, count_signal, (int)SA_RESETHAND);
    set_handler(SIGHUP, count_signal, (int)SA_RESETHAND);
    set_handler(SIGABRT, count_signal, SA_NODEFER);
    set_handler(SIGPROF, SIG_IGN, SA_RESTART);
    struct sigaction masking = {.sa_handler = count_signal};
    sigfillset(&masking.sa_mask);
    sigdelset(&masking.sa_mask, SIGKILL); /* the kernel drops these two, but qemu does not */
    sigdelset(&masking.sa_mask, SIGSTOP);
    CHECK(sigaction(SIGWINCH, &masking, NULL) == 0);
    CHECK(signal(SIGINT, count_signal) == SIG_DFL && signal(SIGKILL, SIG_IGN) == SIG_ERR);
    CHECK(raise(SIGTERM) == 0 && raise(SIGPROF) == 0 && handled == 1);
    print_actions();

    print_stack();
    sigaltstack(&(stack_t){.ss_sp = own_stack, .ss_size = sizeof own_stack}, NULL);
    print_stack();
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    print_stack();

    sigset_t set;
    sigemptyset(&set);
    printf("bad request: %d %d\n", pthread_sigmask(77, &set, NULL), sigprocmask(77, &set, NULL));
    set_handler(SIGUSR1, block_all_for_now, 0);
    CHECK(raise(SIGUSR1) == 0);
    print_mask("after a handler");
    block_all_signals();
    print_mask("blocked");
    run_thread(print_mask, "inherited");
    if (sigsetjmp(blocked, 1) == 0) {
        sigprocmask(SIG_SETMASK, &set, NULL);
        print_mask("opened");
        siglongjmp(blocked, 1);
    }
    print_mask("after a jump");
    sigaddset(&set, SIGPROF);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    print_mask("all but one");
}

SCENARIO(pass_on_through_exec)
{
    set_handler(SIGPROF, SIG_IGN, 0);
    set_handler(SIGFPE, SIG_IGN, 0);
    block_all_signals();
    burn(0.05);
    execlp("grep", "grep", "-E", "^(Sig|Shd)(Pnd|Blk|Ign)", "/proc/self/status", NULL);
    exit(1);
}

SCENARIO(pass_on_through_vfork)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPROF);
    sigprocmask(SIG_BLOCK, &set, NULL);
    pid_t child = vfork();
    if (child == 0) {
        sigprocmask(SIG_UNBLOCK, &set, NULL);
        execlp("grep", "grep", "^SigBlk", "/proc/self/status", NULL);
        _exit(1);
    }
    CHECK(wait_for(child) == 0);
    print_mask("parent");
}

SCENARIO(reopen_descriptors)
{
    double start = thread_seconds();
    while (thread_seconds() < start + 0.3 || access("gmon.out", F_OK) != 0) {
        CHECK(thread_seconds() < start + 30);
        for (int fd = 3; fd < 64; fd++)
            close(fd);
        CHECK(open("/dev/null", O_RDONLY) == 3 && fcntl(3, F_GETFD) == 0);
    }
}

static int finished[2];

void *blocked_worker(void *unused)
{
    block_all_signals();
    burn(0.4);
    close(finished[1]);
    return unused;
}

SCENARIO(wait_for_blocked_worker)
{
    CHECK(pipe(finished) == 0);
    pthread_t worker = start_thread(blocked_worker, NULL);
    CHECK(poll(&(struct pollfd){.fd = finished[0], .events = POLLIN}, 1, -1) == 1);
    pthread_join(worker, NULL);
}

/* Rounds of one length can fall in step with the kernel's tick, and then few signals come. */
SCENARIO(short_sleeps)
{
    unsigned seed = 1;
    REPEAT (1500) {
        double end = seconds_on(CLOCK_MONOTONIC) + rand_r(&seed) % 400 * 1e-6;
        while (seconds_on(CLOCK_MONOTONIC) < end)
            continue;
        CHECK(usleep(10) == 0);
    }
}

SCENARIO(signalfd_gets_none_of_ours)
{
    sigset_t all;
    struct signalfd_siginfo info;
    sigfillset(&all);
    block_all_signals();
    int fd = signalfd(-1, &all, SFD_NONBLOCK);
    burn(0.4);
    CHECK(read(fd, &info, sizeof info) == -1 && errno == EAGAIN);
}

SCENARIO(reuse_alternate_stack)
{
    static char memory[1 << 16];
    CHECK(sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL) == 0);
    burn(0.4);
    for (size_t i = 0; i < sizeof memory; i++)
        CHECK(memory[i] == 0);
}

static sigjmp_buf recovered;
int *volatile nowhere;

void recover(int number)
{
    set_handler(number, SIG_DFL, 0);
    siglongjmp(recovered, number);
}

SCENARIO(recover_from_faults)
{
    sigset_t before;
    sigprocmask(SIG_BLOCK, NULL, &before);
    block_all_signals();
    sigprocmask(SIG_SETMASK, &before, NULL);
    while (sigsetjmp(recovered, 1) == 0 || ++handled < 100) {
        sigset_t fault;
        sigjmp_buf unblocked;
        sigemptyset(&fault);
        sigaddset(&fault, SIGSEGV);
        if (sigsetjmp(unblocked, 1) == 0) {
            sigprocmask(SIG_BLOCK, &fault, NULL);
            siglongjmp(unblocked, 1);
        }
        set_handler(SIGSEGV, recover, 0);
        *nowhere = 0;
    }
    CHECK(access("gmon.out", F_OK) != 0);
    burn(0.4);
}

SCENARIO(reset_every_signal)
{
    for (int number = 1; number < 32; number++)
        if (number != SIGKILL && number != SIGSTOP)
            set_handler(number, SIG_DFL, 0);
    burn(0.4);
}

SCENARIO(take_sigprof)
{
    set_handler(SIGPROF, count_signal, 0);
    burn(0.4);
    call_leaf(100);
    CHECK(handled == 0);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 1000}, NULL);
    while (handled == 0)
        KEEP();
}

SCENARIO(give_sigprof_back)
{
    set_handler(SIGPROF, count_signal, 0);
    BURN(0.2);
    set_handler(SIGPROF, SIG_DFL, 0);
    burn(0.4);
}

SCENARIO(wait_for_sigprof)
{
    sigset_t set;
    siginfo_t info;
    sigemptyset(&set);
    sigaddset(&set, SIGPROF);
    sigprocmask(SIG_BLOCK, &set, NULL);
    kill(getpid(), SIGPROF);
    burn(0.4);
    CHECK(sigwaitinfo(&set, &info) == SIGPROF && info.si_code == SI_USER);
    CHECK(sigtimedwait(&set, &info, &(struct timespec){0, 0}) == -1);
}

SCENARIO(terminate_as_init)
{
    CHECK(getpid() == 1);
    kill(1, SIGTERM);
    call_leaf(10);
}
