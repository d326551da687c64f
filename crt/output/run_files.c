#include "crt/output/run_files.h"

#include "crt/output/checkpoint_file.h"
#include "crt/output/names.h"
#include "libmcount/base/run_status.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#include <fcntl.h>
#include <sys/prctl.h>

static const char *usual_pattern = "";
static unsigned parts;

static long first_sandbox_state;

/* A number that changes when the program installs a seccomp filter. It is 0 without a filter. If
 * there was one from the start, as in a container, the only sign of another is that no_new_privs
 * has been set. */
static long sandbox_state(void)
{
    long mode = SYS(prctl, PR_GET_SECCOMP, 0, 0, 0, 0);
    return mode ? 2 * mode + SYS(prctl, PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) : 0;
}

bool run_files_may_be_forbidden(void)
{
    return sandbox_state() != first_sandbox_state;
}

void run_files_start(const char *pattern)
{
    if (run_status_program())
        first_sandbox_state = sandbox_state();
    usual_pattern = pattern;
}

void run_files_after_fork(void)
{
    parts = 0;
    checkpoint_file_after_fork();
}

/* The path of the usual whole-process profile; NULL if `mcount run` will not read it. */
static const char *profile_path(void)
{
    static struct names names;
    static char path[PATH_MAX];
    bool is_for_run = run_status_program() && usual_pattern[0] &&
                      names_resolve(&names, NULL, usual_pattern) == 0 && names.is_for_run;
    return is_for_run && names_of_file(path, &names, modules_executable(), 0) == 0 ? path : NULL;
}

void run_files_prepare_checkpoints(void)
{
    const char *path = checkpoint_file_exists() ? NULL : profile_path();
    if (path)
        checkpoint_file_make(path);
}

int run_files_keep_part(void)
{
    static char buffer[PATH_MAX];
    const char *path = profile_path();
    if (!path)
        return 0;
    struct text part = text_in(buffer, sizeof buffer);
    text_add(&part, "%s.%u", path, parts + 1);
    int error = part.cut ? -ENAMETOOLONG : (int)SYS(renameat2, AT_FDCWD, path, AT_FDCWD, buffer, 0);
    parts += !error;
    return error;
}

void run_files_withdraw(void)
{
    const char *path = profile_path();
    if (!path)
        return;
    checkpoint_file_clear();
    SYS(unlinkat, AT_FDCWD, path, 0);
    run_status_pending();
    if (parts > 0)
        run_status_partly_written();
}
