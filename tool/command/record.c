#include "tool/base/amount.h"
#include "tool/base/output.h"
#include "tool/command/command.h"
#include "tool/command/overwrite.h"
#include "tool/format/pprof_write.h"
#include "tool/live/session.h"
#include "tool/load/default.h"
#include "tool/run/recap.h"

#include <string.h>

static void do_nothing(int number)
{
    (void)number;
}

/* Blocks the signals that end the recording, and returns a mask that lets them in while we wait.
 * SIGINT is caught even if it was ignored, as in a script's background job. An ignored SIGHUP stays
 * ignored, for nohup. */
static sigset_t catch_endings(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t blocked;
    sigset_t waiting;
    sigemptyset(&blocked);
    sigprocmask(SIG_BLOCK, NULL, &waiting);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        sigaddset(&blocked, endings[i]);
        sigdelset(&waiting, endings[i]);
        sigprocmask(SIG_BLOCK, &blocked, NULL);
        if (signal(endings[i], do_nothing) == SIG_IGN && endings[i] == SIGHUP)
            (void)signal(SIGHUP, SIG_IGN);
    }
    return waiting;
}

static int record(int count, char **arguments)
{
    const char *path = DEFAULT_PROFILE;
    const char *seconds = NULL;
    words binaries = {0};
    const struct command_option options[] = {
        {"seconds", 0, "N", "end after this long, and not at Ctrl-C only", .value = &seconds},
        {"output", 'o', "FILE", "write this in place of " DEFAULT_PROFILE, .value = &path},
        OPTION_EXE(&binaries),
        {0},
    };
    words operands = command_parse(&record_command, options, count, arguments);
    if (operands.count != 1)
        command_misused(&record_command, operands.count
                                             ? "name one process; its descendants come with it"
                                             : "no process id is given");
    int64_t length_ns = seconds ? command_seconds("--seconds", seconds) : 0;
    output_require_binary(path);

    sigset_t mask = catch_endings();
    struct session *session = session_open(operands.items[0], binaries.items, binaries.count);
    int64_t end_ns = seconds ? session_now() + length_ns : INT64_MAX;
    char *program = format_string("/proc/%d/exe", session_pid(session));
    overwrite_refuse_program(path, program);
    free(program);
    warn("recording process %d %s%s", session_pid(session), seconds ? "for " : "until Ctrl-C",
         seconds ? amount_format((double)length_ns, UNIT_NANOSECONDS).text : "");
    if (session_wait(session, end_ns, -1, &mask) == SESSION_END)
        warn("process %d has ended, or is no longer live", session_pid(session));

    struct profile *profile = session_end_window(session, true);
    if (profile->types.count == 0)
        fatal(
            "%s was not written: nothing came from process %d; it was killed or stopped, or mcount "
            "was stopped",
            path, session_pid(session));
    overwrite_refuse_binaries(path, &binaries, profile);
    FILE *out = output_open(path);
    pprof_write(profile, out);
    output_close(out);
    if (strcmp(path, "-") != 0)
        recap_print(profile, path, false);
    session_close(session);
    free(operands.items);
    free(binaries.items);
    return 0;
}

const struct command record_command = {
    .name = "record",
    .summary = "record a running process for a while",
    .usage = "[--seconds N] [-o FILE] PID",
    .description =
        "Writes the profile of what a process and its descendants do from now on, with\n"
        "names filled in. The process must have been started with MCOUNT_LIVE=on, or by\n"
        "'mcount run --live'. If it is paused, it records meanwhile. Its own profile\n"
        "stays whole. Memory in use is that at the end.\n",
    .example = "mcount record --seconds 10 1234 && mcount report",
    .run = record,
};
