/* A server that does what it is told, so that a test knows what lies in each window. It reads lines
 * of "ORDER [NUMBER]" from standard input, and answers each with a line when it is done. */
#include "scenario.h"

#ifdef WITH_GRID /* which is slow to compile */
#include "grid.h"
#endif

#include <fcntl.h>
#include <mcount.h>
#include <poll.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>

enum { NOBODY = 65534, BLOCK_BYTES = 1000 };

static void *volatile blocks[1000];
static size_t block_count;
static volatile int is_calling;
static pthread_t caller;
static long calls_made;

INTACT void keep_blocks(long count)
{
    REPEAT (count)
        blocks[block_count++] = malloc(BLOCK_BYTES);
}

static void free_blocks(long count)
{
    REPEAT (count)
        free(blocks[--block_count]);
}

/* Each label makes a stack of its own. */
static void allocate_under_labels(long count)
{
    static long next;
    REPEAT (count) {
        char name[32];
        snprintf(name, sizeof name, "label %ld", next++ % 50);
        MCOUNT_LABEL(name);
        keep_blocks(1);
        free_blocks(1);
    }
}

static void run_child(long calls, uid_t user)
{
    pid_t child = fork();
    if (child == 0) {
        CHECK(user == getuid() || setuid(user) == 0);
        call_leaf(calls);
        _exit(0);
    }
    CHECK(wait_for(child) == 0);
}

static void run_killed_children(long count)
{
    REPEAT (count) {
        pid_t child = fork();
        if (child == 0)
            raise(SIGKILL);
        CHECK(wait_for(child) == SIGKILL);
    }
}

/* It lasts as long as this process. */
static void start_bare_child(void)
{
    pid_t parent = getpid();
    if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) != 0)
        return;
    while (getppid() == parent)
        poll(NULL, 0, 20);
    syscall(SYS_exit_group, 0);
}

/* The shell's $LAUNCHER starts it. */
static void run_program(long calls)
{
    char command[256];
    snprintf(command, sizeof command, "$LAUNCHER %s just %ld", program, calls);
    CHECK(system(command) == 0);
}

/* It starts once its shell has gone, and has ended when this returns. */
static void run_orphan(long calls)
{
    char command[256];
    snprintf(command, sizeof command,
             "{ while kill -0 $$ 2>/dev/null; do sleep 0.01; done; exec %s just %ld; } &", program,
             calls);
    int ends[2];
    CHECK(pipe(ends) == 0 && system(command) == 0 && close(ends[1]) == 0);
    CHECK(read(ends[0], command, 1) == 0 && close(ends[0]) == 0);
}

static void *call_until_stopped(void *unused)
{
    for (; is_calling; calls_made += 100)
        call_leaf(100);
    return unused;
}

static void rotate(long times)
{
    static int number;
    REPEAT (times) {
        char name[32];
        snprintf(name, sizeof name, "part%d.pprof", number++);
        CHECK(mcount_rotate(name) == 0);
        CHECK(poll(NULL, 0, 2) == 0);
    }
}

void _mcleanup(void);
void monstartup(unsigned long low, unsigned long high);

static long count_descriptors(void)
{
    long count = 0;
    for (int fd = 0; fd < 1024; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

static void close_descriptors(void)
{
    for (int fd = 3; fd < 1024; fd++)
        close(fd);
}

static void *serve_orders(void *unused);

#define ORDER(name, ...)            \
    if (strcmp(order, name) == 0) { \
        __VA_ARGS__;                \
        return result;              \
    }

/* NOLINTNEXTLINE(readability-function-cognitive-complexity): a table */
static long obey(const char *order, long number)
{
    long result = 0;
    ORDER("leaf", call_leaf(number))
    ORDER("burn", burn((double)number / 1000))
    ORDER("sleep", CHECK(poll(NULL, 0, (int)number) == 0))
#ifdef WITH_GRID
    ORDER("grid", call_grid(0, GRID_SIZE))
#endif
    ORDER("keep", keep_blocks(number))
    ORDER("free", free_blocks(number))
    ORDER("labels", allocate_under_labels(number))
    ORDER("mark", MCOUNT_MARK("mark", ""))
    ORDER("begin", MCOUNT_SPAN_BEGIN("span", ""))
    ORDER("end", MCOUNT_SPAN_END())
    ORDER("rotate", rotate(number))
    ORDER("rotate-usual", CHECK(mcount_rotate(NULL) == 0))
    ORDER("dump", CHECK(mcount_dump(NULL) == 0))
    ORDER("start-again", _mcleanup(); monstartup(0, 0))
    ORDER("chdir", CHECK(chdir(".") == 0))
    ORDER("chroot", CHECK(chroot(".") == 0))
    ORDER("reset", mcount_reset())
    ORDER("pause", mcount_pause())
    ORDER("resume", mcount_resume())
    ORDER("start", is_calling = 1; caller = start_thread(call_until_stopped, NULL))
    ORDER("stop", is_calling = 0; pthread_join(caller, NULL); result = calls_made)
    ORDER("fork", run_child(number, getuid()))
    ORDER("worker", run_child(number, NOBODY))
    ORDER("killed-children", run_killed_children(number))
    ORDER("bare-child", start_bare_child())
    ORDER("unshare", CHECK(unshare(CLONE_NEWPID) == 0))
    ORDER("system", run_program(number))
    ORDER("orphan", run_orphan(number))
    ORDER("setuid", CHECK(setuid(NOBODY) == 0))
    ORDER("descriptors", result = count_descriptors())
    ORDER("daemon", CHECK(daemon(1, 1) == 0); close_descriptors(); result = getpid())
    ORDER("exec", execl(program, program, "serve", NULL))
    ORDER("failed-exec", execl("absent", "absent", NULL))
    ORDER("limit", CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){number, number}) == 0))
    ORDER("thread", start_thread(serve_orders, NULL); pthread_exit(NULL))
    ORDER("kill", kill(getpid(), SIGKILL))
    ORDER("bare", syscall(SYS_exit_group, 0))
    CHECK(!"an order");
    return 0;
}

/* Unbuffered, so that exec loses no order. The first answer says that it is ready. */
static void *serve_orders(void *unused)
{
    static int is_unbuffered;
    CHECK(is_unbuffered++ || setvbuf(stdin, NULL, _IONBF, 0) == 0);
    printf("%d\n", getpid());
    for (char line[64] = ""; fgets(line, sizeof line, stdin) && strcmp(line, "quit\n") != 0;) {
        char *end = line + strcspn(line, " \n");
        *end = '\0';
        printf("%ld\n", obey(line, strtol(end + 1, NULL, 10)));
    }
    return unused;
}

SCENARIO(serve)
{
    serve_orders(NULL);
}

SCENARIO(just)
{
    call_leaf(number_argument(0));
}
