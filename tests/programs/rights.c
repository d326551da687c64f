/* Ways in which root gives up its rights. It needs no runtime to link. */
#include "scenario.h"

#include <dirent.h>
#include <grp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum { NOBODY = 65534 };
enum { SETGID = 1 << 6, SETUID = 1 << 7, BIND_SERVICE = 1 << 10, NO_SETUID_FIXUP = 1 << 2 };

struct capabilities {
    unsigned effective, permitted, inheritable;
};

static void set_capabilities(unsigned effective, unsigned permitted)
{
    struct capabilities sets[2] = {{effective, permitted, 0}};
    CHECK(syscall(SYS_capset, (int[]){0x20080522, 0}, sets) == 0);
}

/* Whether any thread still has one of the capabilities other than `allowed`. */
static int has_more_than(unsigned allowed)
{
    unsigned more = 0;
    DIR *tasks = opendir("/proc/self/task");
    CHECK(tasks);
    for (struct dirent *task; (task = readdir(tasks));) {
        struct capabilities sets[2] = {{0}};
        int tid = (int)strtol(task->d_name, NULL, 10);
        if (tid > 0 && syscall(SYS_capget, (int[]){0x20080522, tid}, sets) == 0)
            more |= (sets[0].permitted & ~allowed) | sets[1].permitted;
    }
    closedir(tasks);
    return more != 0;
}

static void leave_root_with_capabilities(void)
{
    CHECK(prctl(PR_SET_KEEPCAPS, 1) == 0);
    CHECK(setresuid(NOBODY, NOBODY, NOBODY) == 0);
    set_capabilities(SETUID | SETGID, SETUID | SETGID | BIND_SERVICE);
}

static void *change_group(void *unused)
{
    CHECK(setresgid(NOBODY, NOBODY, NOBODY) == 0 && setgroups(0, NULL) == 0);
    return unused;
}

static void wait_for_only(unsigned capabilities)
{
    for (int tries = 0; has_more_than(capabilities); tries++) {
        CHECK(tries < 3000);
        usleep(10000);
    }
}

static void end_with_only(unsigned capabilities)
{
    set_capabilities(capabilities, capabilities);
    wait_for_only(capabilities);
    CHECK(setuid(0) == -1 && errno == EPERM);
    CHECK(getuid() == NOBODY && getgid() == NOBODY);
}

/* As setpriv does. */
SCENARIO(user_then_group)
{
    leave_root_with_capabilities();
    wait_for_only(SETUID | SETGID | BIND_SERVICE);
    change_group(NULL);
    end_with_only(BIND_SERVICE);
}

SCENARIO(group_long_after_user)
{
    leave_root_with_capabilities();
    usleep(600000);
    run_thread(change_group, NULL);
    end_with_only(0);
}

SCENARIO(in_a_child)
{
    pid_t child = fork();
    if (child == 0) {
        user_then_group();
        _exit(0);
    }
    CHECK(wait_for(child) == 0);
    user_then_group();
}

SCENARIO(without_fixup)
{
    CHECK(prctl(PR_SET_SECUREBITS, NO_SETUID_FIXUP) == 0);
    CHECK(setuid(NOBODY) == 0);
    change_group(NULL);
    end_with_only(0);
}

SCENARIO(refused_as_root)
{
    set_capabilities(0, SETUID | SETGID);
    CHECK(setgid(NOBODY) == -1 && errno == EPERM);
    set_capabilities(SETUID | SETGID, SETUID | SETGID);
    CHECK(setgid(NOBODY) == 0);
    set_capabilities(0, 0);
    CHECK(setuid(NOBODY) == -1 && errno == EPERM);
}

static void *wait_for_ever(void *unused)
{
    for (;;)
        pause();
    return unused;
}

static void *go_to_and_fro(void *unused)
{
    REPEAT (200)
        CHECK(seteuid(NOBODY) == 0 && seteuid(0) == 0);
    change_group(NULL);
    CHECK(setuid(NOBODY) == 0);
    return unused;
}

/* The usual way, from a thread other than the first: no thread keeps anything, even briefly. */
SCENARIO(among_threads)
{
    start_thread(wait_for_ever, NULL);
    run_thread(go_to_and_fro, NULL);
    CHECK(!has_more_than(0));
}
