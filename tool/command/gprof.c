#include "tool/base/amount.h"
#include "tool/base/text.h"
#include "tool/command/input.h"
#include "tool/report/gprof_input.h"
#include "tool/report/remarks.h"
#include "tool/report/view.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* These bound the gmon.out's size: it repeats an arc or a histogram when a count overflows it. */
static const int64_t most_calls = INT64_C(1) << 54;
static const double most_seconds = UINT32_MAX;

/* Whether this option of gprof reads code or source lines, which the made-up program lacks. */
static bool needs_the_binary(const char *word)
{
    if (text_starts_with(word, "--"))
        return text_starts_with(word, "--static-call") || text_starts_with(word, "--annot") ||
               strcmp(word, "--line") == 0;
    /* The first letter that is not one of gprof's plain flags takes the rest of the word. */
    const char *letter = word + 1 + (word[0] == '-' ? strspn(word + 1, "abBDiLrsTxyz") : 0);
    return word[0] == '-' && *letter && strchr("clA", *letter);
}

/* The file has no name to remove afterwards: gprof inherits the descriptor. */
static FILE *open_scratch(char **path)
{
    int descriptor = memfd_create("mcount", 0);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!stream)
        fatal("cannot make a file for gprof: %s", strerror(errno));
    *path = format_string("/proc/self/fd/%d", descriptor);
    return stream;
}

static void check_weights(const struct profile *profile)
{
    const struct sample_type *clock = view_clock_of(profile);
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    if (!clock && !calls)
        fatal("the profile has neither time nor calls, which is all that gprof shows");
    if ((calls && calls->total > most_calls) ||
        (clock && (double)clock->total * amount_seconds_in(clock->unit) > most_seconds))
        fatal("the profile's sums are too large for gprof");
    if (!calls || calls->total == 0)
        input_explain_empty(profile, clock ? clock : calls);
    remarks losses = {0};
    remarks_add_losses(&losses, &(struct remark_subject){.profile = profile});
    remarks_print(&losses);
}

static int gprof(int count, char **arguments)
{
    int own_count = 0;
    while (own_count < count && strcmp(arguments[own_count], "--") != 0)
        own_count++;
    words binaries = {0};
    const struct command_option options[] = {OPTION_EXE(&binaries), {0}};
    words paths = command_parse(&gprof_command, options, own_count, arguments);
    for (int i = own_count + 1; i < count; i++)
        if (needs_the_binary(arguments[i]))
            fatal("gprof's %s needs one real binary; try 'mcount report --by line' or 'mcount "
                  "sources'",
                  arguments[i]);
    struct profile *profile = input_load(&paths, &binaries);
    check_weights(profile);

    char *symbols_path;
    char *gmon_path;
    FILE *symbols = open_scratch(&symbols_path);
    FILE *gmon = open_scratch(&gmon_path);
    gprof_input_write(profile, symbols, gmon);
    if (fflush(symbols) != 0 || fflush(gmon) != 0 || ferror(symbols) || ferror(gmon))
        fatal("cannot write a file for gprof: %s", strerror(errno));

    /* With -S, gprof needs an ELF file only to learn the architecture, so our own will do. */
    char *self = realpath("/proc/self/exe", NULL);
    words line = {0};
    ARRAY_ADD(line, "gprof");
    ARRAY_ADD(line, "-S");
    ARRAY_ADD(line, symbols_path);
    for (int i = own_count + 1; i < count; i++)
        ARRAY_ADD(line, arguments[i]);
    ARRAY_ADD(line, self ? self : "/proc/self/exe");
    ARRAY_ADD(line, gmon_path);
    ARRAY_ADD(line, NULL);
    signal(SIGPIPE, SIG_DFL);
    execvp(line.items[0], (char *const *)line.items);
    fatal("gprof: %s; it comes with binutils", strerror(errno));
}

const struct command gprof_command = {
    .name = "gprof",
    .summary = "run stock gprof on the program and its libraries together",
    .usage = "[--exe BINARY] [PROFILE...] [-- GPROF OPTIONS]",
    .description =
        "Runs gprof on one combined profile: the program, its libraries, and compiler\n"
        "clones under their own names. gprof shares a function's time among its callers\n"
        "by their calls; 'mcount report' has what was measured.\n",
    .example = "mcount gprof mcount.pprof -- --brief --graph",
    .run = gprof,
};
