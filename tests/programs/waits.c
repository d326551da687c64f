/* Threads that wait. A function that is TIMED prints its name and how long it took. */
#include "kernel.h"
#include "rewritten.h"
#include "scenario.h"

#include <alloca.h>
#include <dirent.h>
#include <fcntl.h>
#include <mcount.h>
#include <poll.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define TIMED(name, statement)                                          \
    do {                                                                \
        double began = seconds_on(CLOCK_MONOTONIC);                     \
        statement;                                                      \
        printf("%s %f\n", (name), seconds_on(CLOCK_MONOTONIC) - began); \
    } while (0)

#define WAITER(name, statement) \
    INTACT void name(void)      \
    {                           \
        statement;              \
        KEEP();                 \
    }

#define NAP(ms) CHECK(poll(NULL, 0, (ms)) == 0)

/* The runtime's thread is the second oldest, and sleeps once between two looks. */
static UNPROFILED long looks_so_far(void)
{
    DIR *threads = opendir("/proc/self/task");
    CHECK(threads);
    struct dirent *entry;
    for (int seen = 0; seen < 2; seen += entry->d_name[0] != '.')
        CHECK((entry = readdir(threads)));
    char path[300];
    CHECK(snprintf(path, sizeof path, "/proc/self/task/%s/status", entry->d_name) > 0);
    CHECK(closedir(threads) == 0);
    return proc_number(path, "\nvoluntary_ctxt_switches:");
}

/* Repeats a statement until there have been this many looks. They become rare when they are slow,
 * as on a busy machine, so no fixed time is sure to have any. */
#define FOR_LOOKS(count, statement)                                      \
    for (long end_ = looks_so_far() + (count); looks_so_far() < end_;) { \
        statement;                                                       \
    }

/* A wait's weight is right only to the time between two looks, so it must last for many. */
#define WATCHED(function) TIMED(#function, FOR_LOOKS(16, function()))

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int ends[2];

WAITER(in_sleep, CHECK(nanosleep(&(struct timespec){0, 200000000}, NULL) == 0))
WAITER(in_epoll, CHECK(epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, 200) == 0))
WAITER(on_lock, pthread_mutex_lock(&lock))
WAITER(on_pipe, CHECK(read(ends[0], &(char){0}, 1) == 1))
WAITER(many_short, REPEAT (200) CHECK(usleep(1000) == 0))
WAITER(nap, NAP(150))

static void *worker(void *unused)
{
    pthread_setname_np(pthread_self(), "clerk");
    TIMED("on_lock", on_lock());
    TIMED("on_pipe", on_pipe());
    return unused;
}

static void wait_in_each_way(void)
{
    CHECK(pipe(ends) == 0);
    pthread_mutex_lock(&lock);
    pthread_t thread = start_thread(worker, NULL);
    WATCHED(in_sleep);
    pthread_mutex_unlock(&lock);
    WATCHED(in_epoll);
    CHECK(write(ends[1], "", 1) == 1 && pthread_join(thread, NULL) == 0);
    WATCHED(many_short);
}

SCENARIO(known)
{
    TIMED("known", wait_in_each_way());
}

static _Atomic long brief_us;

static void *brief(void *unused)
{
    double began = seconds_on(CLOCK_MONOTONIC);
    CHECK(usleep(1000) == 0);
    brief_us += (long)((seconds_on(CLOCK_MONOTONIC) - began) * 1e6);
    return unused;
}

/* Each has a stack that is unmapped as soon as it ends. */
static void run_brief_threads(void)
{
    enum { BYTES = 256 << 10 };
    REPEAT (50) {
        void *stack = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        pthread_attr_t attributes;
        pthread_t thread;
        CHECK(stack != MAP_FAILED && pthread_attr_init(&attributes) == 0);
        CHECK(pthread_attr_setstack(&attributes, stack, BYTES) == 0);
        CHECK(pthread_create(&thread, &attributes, brief, NULL) == 0);
        CHECK(pthread_join(thread, NULL) == 0 && munmap(stack, BYTES) == 0);
    }
}

/* One thread that is seen may stand for the time of 16 looks, so there must be many more. */
SCENARIO(brief_threads)
{
    FOR_LOOKS(160, run_brief_threads());
    printf("brief %f\n", (double)brief_us * 1e-6);
}

/* Frames whose unwritten locals hold the whole chain of an earlier call. */
static void (*volatile chosen)(void);
static volatile int is_rehearsal;
static volatile size_t room = 3000;

#define ESCAPE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")
#define PAUSE() NAP(is_rehearsal ? 0 : 50)

WAITER(large, char unused[3000]; ESCAPE(unused); PAUSE())
WAITER(huge, char unused[40000]; ESCAPE(unused); PAUSE())
WAITER(variable, ESCAPE(alloca(room)); PAUSE())
WAITER(pointed_to, char unused[3000]; ESCAPE(unused); PAUSE())
WAITER(jumped_to, PAUSE())
WAITER(with_arguments, char unused[3000]; ESCAPE(unused);
       syscall(SYS_futex, &(int){0}, 0, is_rehearsal, (long[]){0, 50000000}, 0, 0))

INTACT void jumper(void)
{
    jumped_to();
}

#define CALL_ALL(how) \
    how(large());     \
    how(huge());      \
    how(variable());  \
    how(chosen());    \
    how(jumper());    \
    how(with_arguments())

#define AT_ONCE(call) call
#define REHEARSED(call) FOR_LOOKS(8, (stale_outer(), call))

WAITER(stale_inner, CALL_ALL(AT_ONCE))
WAITER(stale_outer, is_rehearsal = 1; stale_inner(); is_rehearsal = 0)

SCENARIO(stale_frames)
{
    chosen = pointed_to;
    CALL_ALL(REHEARSED);
    KEEP();
}

__attribute__((aligned(128))) INTACT long busy_site(void)
{
    variable();
    KEEP();
    return 0;
}

SCENARIO(through_a_trampoline)
{
    struct code code = code_of(busy_site);
    chosen = pointed_to;
    is_rehearsal = 1;
    call_until_rewritten(&code, 20);
    CHECK(is_rewritten(&code));
    mcount_reset();
    REHEARSED(busy_site());
    KEEP();
}

static void on_signal(int number)
{
    (void)number;
    WATCHED(nap);
    KEEP();
}

SCENARIO(labelled)
{
    MCOUNT_LABEL_PUSH("request");
    set_handler(SIGUSR1, on_signal, 0);
    CHECK(raise(SIGUSR1) == 0);
    MCOUNT_LABEL_POP();
}

WAITER(before_reset, NAP(50))
WAITER(while_paused, NAP(100))
WAITER(before_rotation, NAP(150))

SCENARIO(controlled)
{
    before_reset();
    mcount_reset();
    WATCHED(before_rotation);
    TIMED("rotation", CHECK(mcount_rotate(NULL) == 0 && rename("whole.pprof", "first.pprof") == 0));
    mcount_pause();
    while_paused();
    TIMED("resuming", mcount_resume());
    WATCHED(nap);
}

static void *napper(void *unused)
{
    TIMED("napper", FOR_LOOKS(16, nap()));
    return unused;
}

/* As a server's worker does. Only the thread that it starts afterwards cannot be seen. */
SCENARIO(child_drops_privileges)
{
    pid_t child = fork();
    if (child == 0) {
        CHECK(getuid() == 0 ? setuid(65534) == 0 : prctl(PR_SET_DUMPABLE, 0) == 0);
        WATCHED(nap);
        run_thread(napper, NULL);
        exit(0);
    }
    CHECK(wait_for(child) == 0);
}

SCENARIO(just_nap)
{
    TIMED("nap", nap());
}

SCENARIO(killed)
{
    REPEAT (2)
        nap();
    CHECK(raise(SIGKILL) == 0);
}

static void *spin(void *unused)
{
    burn(0.15);
    return unused;
}

SCENARIO(share_a_cpu)
{
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
    pthread_t threads[] = {start_thread(spin, NULL), start_thread(spin, NULL)};
    CHECK(pthread_join(threads[0], NULL) == 0 && pthread_join(threads[1], NULL) == 0);
}

static int count_descriptors(void)
{
    int count = 0;
    for (int fd = 0; fd < 100; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

/* A pipe from before the fork must close when the child closes it. */
SCENARIO(descriptors)
{
    int before = count_descriptors();
    CHECK(pipe(ends) == 0);
    pid_t child = fork();
    CHECK(close(ends[1]) == 0 && read(ends[0], &(char){0}, 1) == 0);
    REPEAT (20) {
        NAP(1);
        CHECK(count_descriptors() == before + 1);
    }
    if (child == 0)
        exit(0);
    CHECK(wait_for(child) == 0);
}

static void say_goodbye(void)
{
    puts("goodbye");
}

static void *outlive(void *unused)
{
    nap();
    return unused;
}

static void end_main_first(void)
{
    CHECK(atexit(say_goodbye) == 0);
    start_thread(outlive, NULL);
    pthread_exit(NULL);
}

SCENARIO(main_ends_first)
{
    end_main_first();
}

/* The kernel gives the process a thread that polls the ring. The C library does not count it. */
SCENARIO(main_ends_beside_a_ring)
{
    enum { IO_URING_SETUP = 425, FLAGS = 2, IORING_SETUP_SQPOLL = 2 };
    uint32_t parameters[30] = {[FLAGS] = IORING_SETUP_SQPOLL};
    CHECK(syscall(IO_URING_SETUP, 4, parameters) >= 0 || errno == ENOSYS || errno == EPERM);
    end_main_first();
}

WAITER(cut_nap, NAP(400))

/* Stops itself, and is then stopped in the middle of a wait. */
SCENARIO(stopped)
{
    pid_t parent = getpid();
    TIMED("nap", nap());
    pid_t child = fork();
    if (child == 0) {
        char path[40];
        CHECK(snprintf(path, sizeof path, "/proc/%d/status", parent) > 0);
        long looks;
        do { /* until the first stop has begun */
            looks = proc_number(path, "\nvoluntary_ctxt_switches:");
            NAP(300);
        } while (looks != proc_number(path, "\nvoluntary_ctxt_switches:"));
        CHECK(kill(parent, SIGCONT) == 0);
        NAP(100);
        CHECK(kill(parent, SIGSTOP) == 0 && kill(parent, SIGCONT) == 0);
        _exit(0);
    }
    TIMED("stop", CHECK(raise(SIGSTOP) == 0));
    TIMED("cut_nap", cut_nap());
    CHECK(wait_for(child) == 0);
}

INTACT void in_vfork(void)
{
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    pid_t child = vfork();
    if (child == 0)
        _exit(poll(NULL, 0, 200));
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    CHECK(wait_for(child) == 0);
}

static int nap_in_clone(void *unused)
{
    (void)unused;
    return poll(NULL, 0, 200);
}

/* As posix_spawn does. */
INTACT void in_clone(void)
{
    static char stack[1 << 16];
    CHECK(wait_for(clone(nap_in_clone, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD,
                         NULL)) == 0);
}

SCENARIO(held_by_children)
{
    TIMED("in_vfork", in_vfork());
    TIMED("in_clone", in_clone());
}

/* Nothing supplies the page, so another thread ends the process. */
static void *end_soon(void *unused)
{
    NAP(500);
    exit(0);
    return unused;
}

SCENARIO(on_a_page)
{
    enum { USER_MODE_ONLY = 1, API = 0xaa, MISSING = 1 };
    char *page = mmap(NULL, 1 << 16, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int faults = (int)syscall(SYS_userfaultfd, USER_MODE_ONLY);
    uint64_t api[3] = {API}, range[4] = {(uintptr_t)page, 1 << 16, MISSING};
    CHECK(syscall(SYS_ioctl, faults, 0xc018aa3f, api) == 0);   /* UFFDIO_API */
    CHECK(syscall(SYS_ioctl, faults, 0xc020aa00, range) == 0); /* UFFDIO_REGISTER */
    start_thread(end_soon, NULL);
    CHECK(getppid() >= 0);
    CHECK(*(volatile char *)page == 1);
}
