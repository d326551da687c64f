/* Ways in which root gives up its capabilities. It needs no runtime to link. */
#include "kernel.h"
#include "scenario.h"

#include <dirent.h>
#include <grp.h>
#include <poll.h>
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

static void change_group(void)
{
    CHECK(setresgid(NOBODY, NOBODY, NOBODY) == 0 && setgroups(0, NULL) == 0);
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
    change_group();
    end_with_only(BIND_SERVICE);
}

SCENARIO(group_long_after_user)
{
    leave_root_with_capabilities();
    usleep(600000);
    change_group();
    end_with_only(0);
}

/* Their list comes early in /proc/PID/status, and makes it long. */
SCENARIO(in_many_groups)
{
    static gid_t groups[5000];
    REPEAT (5000)
        groups[repeat_] = 1000000000 + (gid_t)repeat_;
    CHECK(setgroups(5000, groups) == 0);
    user_then_group();
}

SCENARIO(group_again_and_again)
{
    leave_root_with_capabilities();
    REPEAT (1500) {
        CHECK(setgid((gid_t)repeat_) == 0);
        usleep(100);
    }
}

static void *wait_for_ever(void *unused)
{
    for (;;)
        pause();
    return unused;
}

SCENARIO(back_to_root)
{
    leave_root_with_capabilities();
    CHECK(setresuid(0, 0, 0) == 0);
    usleep(50000);
    start_thread(wait_for_ever, NULL);
    CHECK(setuid(NOBODY) == 0);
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
    change_group();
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

/* The usual way: no thread keeps anything, even briefly. */
SCENARIO(plain)
{
    change_group();
    CHECK(setuid(NOBODY) == 0 && !has_more_than(0));
}

/* Each change by another thread interrupts the main one, once. */
static void *go_to_and_fro(void *pipe_end)
{
    REPEAT (100) {
        CHECK(seteuid(repeat_ % 2 ? 0 : NOBODY) == 0);
        usleep(200);
    }
    CHECK(setuid(NOBODY) == 0 && close(*(int *)pipe_end) == 0);
    return NULL;
}

SCENARIO(among_threads)
{
    int ends[2], interruptions = 0;
    set_capabilities(0, SETUID | SETGID);
    CHECK(setegid(getgid()) == 0);
    set_capabilities(SETUID | SETGID, SETUID | SETGID);
    CHECK(pipe(ends) == 0);
    pthread_t thread = start_thread(go_to_and_fro, &ends[1]);
    while (poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, -1) < 0)
        interruptions++;
    CHECK(pthread_join(thread, NULL) == 0 && interruptions <= 101 && !has_more_than(0));
}

/* A signal left waiting would end the program as soon as it is unblocked. */
SCENARIO(with_every_signal_blocked)
{
    unsigned long long pending = 0;
    set_real_mask(UINT64_MAX);
    change_group();
    CHECK(syscall(SYS_rt_sigpending, &pending, sizeof pending) == 0 && !(pending >> 32 & 1));
}

/* The filter kills the process for a call of prctl. */
SCENARIO(in_a_sandbox)
{
    enum { LOAD_CALL = 0x20, IF_EQUAL = 0x15, RETURN = 0x06, MODE_FILTER = 2 };
    struct {
        unsigned short code;
        unsigned char if_true, if_false;
        unsigned value;
    } rules[] = {{LOAD_CALL, 0, 0, 0},
                 {IF_EQUAL, 0, 1, SYS_prctl},
                 {RETURN, 0, 0, 0x80000000},
                 {RETURN, 0, 0, 0x7fff0000}};
    struct {
        unsigned short length;
        void *rules;
    } filter = {4, rules};
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    CHECK(prctl(PR_SET_SECCOMP, MODE_FILTER, &filter) == 0);
    plain();
}
