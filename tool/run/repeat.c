#include "tool/run/repeat.h"

#include "gmon/run_folder.h"
#include "tool/base/message.h"
#include "tool/base/status.h"
#include "tool/run/folder.h"

#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct run run_once(char *const *command, const char *elf)
{
    char *folder = folder_make();
    char *pattern = folder_pattern(folder);
    if (setenv(RUN_FOLDER_VARIABLE, folder, 1) < 0 || setenv("MCOUNT_PPROF", pattern, 1) < 0)
        out_of_memory();
    free(pattern);
    return (struct run){folder, child_run(command, elf)};
}

/* If the command writes to the terminal too, it would garble a progress line. Then each run gets a
 * whole line. */
static void show_progress(size_t done, size_t times)
{
    if (times > 1 && status_is_terminal(stderr) && isatty(STDOUT_FILENO))
        warn("run %zu of %zu", done + 1, times);
    else if (times > 1)
        progress_now("running", done + 1, times);
}

static void explain_stop(const struct runs *runs, size_t number, size_t times)
{
    int status = runs->last.status;
    char *how = runs->last.exec_error     ? copy_string("could not be started")
                : runs->last.interruption ? copy_string("was interrupted")
                : WIFSIGNALED(status)     ? format_string("was ended by signal %d (%s)",
                                                          WTERMSIG(status), strsignal(WTERMSIG(status)))
                                      : format_string("failed with status %d", WEXITSTATUS(status));
    if (number == 1)
        warn("run 1 of %zu %s, so there are no more", times, how);
    else
        warn("run %zu of %zu %s; the profile has the %zu before it", number, times, how,
             number - 1);
    free(how);
}

/* If standard input is a file, each run starts reading where the first did. A pipe can be read only
 * once, which gets a warning, unless it is open and empty, as under many job runners. */
static void rewind_input(off_t start)
{
    static bool has_warned;
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    struct stat status;
    if (start >= 0) {
        lseek(STDIN_FILENO, start, SEEK_SET);
    } else if (!has_warned && fstat(STDIN_FILENO, &status) == 0 && S_ISFIFO(status.st_mode) &&
               poll(&input, 1, 0) > 0) {
        has_warned = true;
        warn("standard input is a pipe, so no run gets what an earlier one has read; redirect it "
             "from a file");
    }
}

/* Returns whether another run should follow. */
static bool add_run(struct runs *runs, char *const *command, const char *elf, size_t times)
{
    size_t number = runs->kept.count + 1;
    struct run run = run_once(command, elf);
    runs->last = run.ending;
    bool is_good = run.ending.status == 0 && !run.ending.interruption && !run.ending.exec_error;
    if (run.ending.exec_error)
        warn("%s: %s", command[0], strerror(run.ending.exec_error));
    if (!is_good && times > 1 && (number > 1 || !run.ending.exec_error))
        explain_stop(runs, number, times);
    if (is_good || (number == 1 && !run.ending.exec_error)) {
        ARRAY_ADD(runs->kept, run);
    } else {
        folder_discard(run.folder);
        free(run.folder);
    }
    return is_good && number < times;
}

struct runs repeat_run(char *const *command, const char *elf, size_t times)
{
    struct runs runs = {.is_repeated = times > 0};
    off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    for (show_progress(0, times); add_run(&runs, command, elf, times);
         show_progress(runs.kept.count, times)) {
        int interruption = child_interruption();
        if (interruption) {
            runs.last = (struct ending){.status = W_EXITCODE(0, interruption),
                                        .interruption = interruption};
            explain_stop(&runs, runs.kept.count + 1, times);
            break;
        }
        rewind_input(input_start);
    }
    progress_end();
    return runs;
}

void runs_free(struct runs *runs)
{
    for (size_t i = 0; i < runs->kept.count; i++)
        free(runs->kept.items[i].folder);
    free(runs->kept.items);
}
