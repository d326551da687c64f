#include "tool/base/output.h"
#include "tool/command/command.h"
#include "tool/command/overwrite.h"
#include "tool/load/default.h"
#include "tool/model/runs.h"
#include "tool/run/collect.h"
#include "tool/run/folder.h"
#include "tool/run/preload.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_HZ = 100000 };

static bool read_number(const char *text, unsigned long long most, unsigned long long *number)
{
    if (!text || !text[0] || text[strspn(text, "0123456789")])
        return false;
    *number = strtoull(text, NULL, 10);
    return *number <= most;
}

/* Adds the MPI rank to the path, as the runtime does for its own files; see docs/formats.md. */
static char *name_for_rank(const char *path)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                            "SLURM_PROCID"};
    struct stat status;
    bool is_device = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    for (size_t i = 0; i < sizeof variables / sizeof(char *) && !is_device; i++) {
        unsigned long long rank;
        if (read_number(getenv(variables[i]), UINT32_MAX, &rank))
            return rank ? format_string("%s.rank%llu", path, rank) : copy_string(path);
    }
    return copy_string(path);
}

static void set_if(bool is_wanted, const char *variable, const char *value)
{
    if (is_wanted && setenv(variable, value, 1) < 0)
        out_of_memory();
}

static int run(int count, char **arguments)
{
    const char *path = DEFAULT_PROFILE;
    const char *hz = NULL;
    const char *clock = NULL;
    const char *repeat = NULL;
    bool with_allocations = false;
    bool with_timeline = false;
    bool with_patching = false;
    bool with_waits = false;
    bool is_live = false;
    const struct command_option options[] = {
        {"output", 'o', "FILE", "write this in place of " DEFAULT_PROFILE, .value = &path},
        {"repeat", 0, "N", "run the command N times, into one profile", .value = &repeat},
        {"hz", 0, "N", "at most N samples to a CPU second; 0 for calls only", .value = &hz},
        {"clock", 0, "CLOCK", "auto (the default), or tick to use the tick alone", .value = &clock},
        {"alloc", 0, NULL, "also record where memory is allocated", .flag = &with_allocations},
        {"wall", 0, NULL, "also record where threads wait", .flag = &with_waits},
        {"timeline", 0, NULL, "also keep markers, and each sample's time", .flag = &with_timeline},
        {"patch", 0, NULL, "count busy calls faster, by rewriting them", .flag = &with_patching},
        {"live", 0, NULL, "answer 'mcount top' and 'mcount record' meanwhile", .flag = &is_live},
        OPTION_DEBUGINFOD,
        {0},
    };
    fatal_status(STATUS_RUN_FAILED);
    words operands = command_parse(&run_command, options, count, arguments);
    char *const *command = arguments + count - operands.count;
    free(operands.items);
    unsigned long long rate;
    if (operands.count == 0)
        command_misused(&run_command, "no command to run");
    if (hz && !read_number(hz, MOST_HZ, &rate))
        fatal("--hz %s: expected a whole number from 0 to %d", hz, MOST_HZ);
    unsigned long long times = 0;
    if (repeat && (!read_number(repeat, MOST_RUNS, &times) || times == 0))
        fatal("--repeat %s: expected a whole number from 1 to %d", repeat, MOST_RUNS);
    static const char *const clocks[] = {"auto", "tick", NULL};
    clock = clock ? clocks[command_choose("--clock", clock, clocks)] : NULL;
    if (strcmp(path, "-") == 0)
        fatal("-o -: standard output is the command's; name a file");
    char *output = name_for_rank(path);
    struct error error;
    if (!output_check(output, &error))
        fatal("%s: %s", output, error.cause);

    char *elf = preload_find_elf(command[0]);
    overwrite_refuse_program(output, elf ? elf : command[0]);

    const char *outer = folder_make_outer();
    if (!preload_is_refused(command[0]))
        preload_runtime(outer, with_allocations);
    set_if(clock != NULL, "MCOUNT_CLOCK", clock);
    set_if(hz != NULL, "MCOUNT_HZ", hz);
    set_if(with_patching, "MCOUNT_PATCH", "on");
    set_if(with_timeline, "MCOUNT_TIMELINE", "on");
    set_if(with_waits, "MCOUNT_WALL", "on");
    set_if(is_live, "MCOUNT_LIVE", "on");
    bool is_explained = elf && preload_explain_obstacle(elf, command[0], with_allocations);

    struct runs runs = repeat_run(command, elf, times);
    free(elf);
    bool is_saved = runs.kept.count == 0 || collect(&runs, output, command[0], is_explained);
    free(output);
    runs_free(&runs);
    folder_remove();
    if (!is_saved && runs.last.status == 0)
        return STATUS_RUN_FAILED;
    child_exit_like(&runs.last);
}

const struct command run_command = {
    .name = "run",
    .summary = "run a program and record its profile",
    .usage = "[OPTIONS] -- COMMAND [ARGUMENTS...]",
    .description =
        "Runs the command with the runtime preloaded, and merges the profiles of all its\n"
        "processes into one file, with names filled in. Any program gets its stacks\n"
        "sampled; one that was built with -pg also gets its calls counted exactly.\n"
        "--repeat gives a short command enough samples, and stops if a run fails.\n\n"
        "The exit status is the command's; or 125 if mcount failed, 126 if the command\n"
        "cannot be run, and 127 if it cannot be found.\n",
    .example = "mcount run --alloc -- ./a.out input.txt",
    .options_come_first = true,
    .run = run,
};
