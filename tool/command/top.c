#include "tool/base/message.h"
#include "tool/command/filter.h"
#include "tool/top/interactive.h"
#include "tool/top/plain.h"
#include "tool/top/terminal.h"

static void narrow(struct profile *profile, remarks *list, const void *context)
{
    const struct filter *filter = context;
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    bool has_calls = calls && calls->total > 0;
    filter_window(filter, profile, list);
    if (has_calls && filter->patterns[FILTER_THREAD].count)
        REMARK(list, "no_calls_by_thread", 0,
               "Calls are not kept by thread, so --thread leaves none.");
    else if (has_calls &&
             (filter->patterns[FILTER_FOCUS].count || filter->patterns[FILTER_IGNORE].count))
        REMARK(list, "filtered_calls", 0, FILTERED_CALLS_TEXT);
}

static int top(int count, char **arguments)
{
    const char *sample = NULL;
    const char *interval = "1";
    const char *intervals = NULL;
    bool is_bottom_up = false;
    struct filter filter = {0};
    words binaries = {0};
    const struct command_option options[] = {
        {"sample", 0, "TYPE", "cpu (the default), calls, wall, wait, alloc_space...",
         .value = &sample},
        {"interval", 0, "SECONDS", "the time that each table covers; 1 by default",
         .value = &interval},
        {"count", 0, "N", "end after N intervals", .value = &intervals},
        {"bottom-up", 0, NULL, "show each function's callers under it", .flag = &is_bottom_up},
        OPTIONS_WINDOW_FILTER(&filter),
        {"exe", 0, "BINARY", "a binary that was moved, or its debug file", .values = &binaries},
        OPTION_DEBUGINFOD,
        {0},
    };
    words pids = command_parse(&top_command, options, count, arguments);
    if (pids.count != 1)
        command_misused(&top_command, pids.count ? "give only one PID; its descendants are included"
                                                 : "give the PID of a running process");
    const struct monitor_options monitor = {
        .pid = pids.items[0],
        .binaries = binaries.items,
        .binary_count = binaries.count,
        .sample = sample,
        .interval_ns = command_seconds("--interval", interval),
        .count = command_count("--count", intervals),
        .is_mine = filter.is_mine,
        .is_bottom_up = is_bottom_up,
        .narrow = narrow,
        .context = &filter,
    };
    filter_check(&filter);
    if (sample && type_id_typed(sample) == TYPE_CALLS && filter.patterns[FILTER_THREAD].count)
        fatal("--thread %s: calls are not kept by thread", filter.patterns[FILTER_THREAD].items[0]);

    if (terminal_is_usable())
        interactive_run(&monitor);
    else
        plain_run(&monitor);
    free(pids.items);
    free(binaries.items);
    filter_free(&filter);
    return 0;
}

const struct command top_command = {
    .name = "top",
    .summary = "watch the busiest functions of a running process",
    .usage = "[OPTIONS] PID",
    .description =
        "Shows the functions of a process and its descendants in the last interval: their\n"
        "self and total share, their exact calls per second, and waits and memory if\n"
        "those are recorded. The process must have been started with MCOUNT_LIVE=on or by\n"
        "'mcount run --live'.\n\n"
        "A terminal gets one screen that refreshes, and its last line lists the keys.\n"
        "A pipe gets one plain table for each interval.\n",
    .example = "mcount top --interval 2 1234",
    .run = top,
};
