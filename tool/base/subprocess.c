#include "tool/base/subprocess.h"

#include "tool/base/text.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Closes the file. */
static char *take_text(int descriptor)
{
    off_t end = lseek(descriptor, 0, SEEK_END);
    size_t size = end > 0 ? (size_t)end : 0;
    char *text = allocate(size + 1, 1);
    if (pread(descriptor, text, size, 0) < 0)
        text[0] = '\0';
    close(descriptor);
    return text;
}

/* Returns 0, or the number of the error. */
static int run(const char *const *arguments, int out, int err, int *status)
{
    ARRAY(char *) variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!text_starts_with(*variable, "DEBUGINFOD_") && !text_starts_with(*variable, "LC_ALL="))
            ARRAY_ADD(variables, *variable);
    ARRAY_ADD(variables, "LC_ALL=C");
    ARRAY_ADD(variables, NULL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
    (void)signal(SIGCHLD, SIG_DFL); /* if it were ignored, the status would be lost */
    pid_t pid;
    int result =
        posix_spawnp(&pid, arguments[0], &actions, NULL, (char *const *)arguments, variables.items);
    if (result == 0 && TEMP_FAILURE_RETRY(waitpid(pid, status, 0)) < 0)
        result = errno;
    posix_spawn_file_actions_destroy(&actions);
    free(variables.items);
    return result;
}

char *subprocess_output(const char *const *arguments, struct error *error)
{
    int out = memfd_create("out", MFD_CLOEXEC);
    int err = memfd_create("err", MFD_CLOEXEC);
    if (out < 0 || err < 0)
        fatal("cannot make a file for %s: %s", arguments[0], strerror(errno));
    int status = 0;
    int result = run(arguments, out, err, &status);
    char *output = take_text(out);
    char *complaint = take_text(err);
    if (result != 0)
        error_set(error, "%s: %s", arguments[0], strerror(result));
    else if (status != 0 && complaint[0])
        error_set(error, "%.*s", (int)strcspn(complaint, "\n"), complaint);
    else if (status != 0)
        error_set(error, "%s failed", arguments[0]);
    free(complaint);
    if (result == 0 && status == 0)
        return output;
    free(output);
    return NULL;
}
