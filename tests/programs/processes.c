/* Children and daemons. */
#include "scenario.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

void child_job(void)
{
    KEEP();
}

static void work_in_child(pid_t child, long calls)
{
    if (child == 0) {
        call_leaf(calls);
        child_job();
        _exit(0);
    }
    CHECK(wait_for(child) == 0);
}

SCENARIO(three_children)
{
    call_leaf(500);
    REPEAT (3)
        work_in_child(fork(), 1000);
    call_leaf(100);
}

SCENARIO(child_without_handlers)
{
    call_leaf(500);
    work_in_child((pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0), 1000);
}

SCENARIO(idle_child)
{
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    CHECK(wait_for(child) == 0);
}

void *endless(void *unused)
{
    for (;;)
        leaf();
    return unused;
}

void *burner(void *unused)
{
    burn(0.2);
    return unused;
}

SCENARIO(child_of_threaded_parent)
{
    start_thread(endless, NULL);
    BURN(0.2);
    pid_t child = fork();
    if (child == 0) {
        burn(0.2);
        run_thread(burner, NULL);
        exit(0);
    }
    CHECK(wait_for(child) == 0);
}

SCENARIO(spawned_children)
{
    call_leaf(100);
    pid_t child = vfork();
    if (child == 0) {
        set_handler(SIGTERM, SIG_IGN, 0);
        execl("/no/such/program", "x", NULL);
        _exit(0);
    }
    CHECK(wait_for(child) == 0);
    CHECK(posix_spawnp(&child, "true", NULL, NULL, (char *[]){"true", NULL}, environ) == 0);
    CHECK(wait_for(child) == 0);
    CHECK(system("kill -TERM $$") == SIGTERM);
    CHECK(access("gmon.out", F_OK) != 0);
    call_leaf(10);
    burn(0.3);
    kill(getpid(), SIGTERM);
}

SCENARIO(run_command)
{
    call_leaf(100);
    usleep(20000);
    CHECK(system(arguments[0]) == 0);
}

/* Its data file gets descriptor 2. */
SCENARIO(become_daemon)
{
    call_leaf(100);
    CHECK(daemon(0, 1) == 0);
    for (int fd = 0; fd < 100; fd++)
        close(fd);
    for (int fd = 0; fd <= 2; fd++)
        CHECK(open(arguments[0], O_WRONLY | O_CREAT, 0666) == fd);
    set_handler(SIGPROF, (void (*)(int))child_job, 0); /* which calls for a message */
    call_leaf(10);
}

SCENARIO(use_up_descriptors)
{
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){20, 20}) == 0);
    while (open("/dev/null", O_RDONLY) >= 0)
        KEEP();
    call_leaf(10);
}

SCENARIO(rename_own_folder)
{
    CHECK(rename("../before", "../after") == 0);
    call_leaf(10);
}
