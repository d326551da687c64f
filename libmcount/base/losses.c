#include "libmcount/base/losses.h"

#include "gmon/conventions.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/message.h"
#include "libmcount/base/sys.h"

static const struct {
    uint64_t unit;
    const char *words;
} kinds[LOSS_KINDS] = {
    [LOSS_CALLS_NO_MEMORY] = {1, "calls (out of memory)"},
    [LOSS_CALLS_NO_MODULE] = {1, "calls (to code in no loaded file)"},
    [LOSS_CALLERS] = {1, "callers (the compiler did not pass them to the hook)"},
    [LOSS_NS_NO_MEMORY] = {NS_PER_MS, LOSS_OF_CPU_TIME "out of memory)"},
    [LOSS_NS_NO_TIMER] = {NS_PER_MS, LOSS_OF_CPU_TIME "no timer could be had; see ulimit -i)"},
    [LOSS_NS_SIGNAL_BLOCKED] = {NS_PER_MS, LOSS_OF_CPU_TIME "the sampling signal was blocked or "
                                                            "taken; see MCOUNT_SAMPLE_SIGNAL)"},
    [LOSS_NS_DISPATCHING] = {NS_PER_MS,
                             LOSS_OF_CPU_TIME "in a thread with syscall user dispatch on)"},
    [LOSS_NS_BETWEEN_TICKS] = {NS_PER_MS,
                               LOSS_OF_CPU_TIME "the program ran between the kernel's "
                                                "ticks; trust its call counts, not its times)"},
    [LOSS_NS_UNSEEN_CHILD] = {NS_PER_MS, LOSS_OF_CPU_TIME "in a child made by a bare system call, "
                                                          "before its first profiled call)"},
    [LOSS_NS_ROTATED] = {NS_PER_MS, "ms of stacks (mcount_rotate wrote only a gmon.out)"},
    [LOSS_NS_WAITS_NO_PROC] = {NS_PER_MS, "ms of stacks of waits (/proc/self/task is missing)"},
    [LOSS_NS_WAITS_PROC_CLOSED] = {NS_PER_MS, "ms of stacks of waits (/proc is closed to threads "
                                              "that start after setuid or PR_SET_DUMPABLE 0)"},
    [LOSS_NS_WAITS_REFUSED] = {NS_PER_MS,
                               "ms of stacks of waits (a sandbox, an emulator or a limit refused "
                               "close_range, process_vm_readv or a file in /proc)"},
    [LOSS_STACKS_NO_MEMORY] = {1, "stacks (out of memory; see MCOUNT_STACKS and MCOUNT_DEPTH)"},
    [LOSS_LABELS_TOO_DEEP] = {1, "sets of inner labels (nested too deeply)"},
    [LOSS_LABELS_TOO_MANY] = {1, "labels in stacks (too many different ones)"},
    [LOSS_SAMPLE_TIMES] = {1, "times of samples (the timeline was full)"},
    [LOSS_MARKERS] = {1, "markers (the timeline was full)"},
    [LOSS_SPANS_TOO_DEEP] = {1, "spans (nested too deeply)"},
    [LOSS_BYTES_NO_MEMORY] = {1, "allocated bytes (out of memory)"},
};

static struct losses untold, unfiled;

void losses_add(enum loss kind, uint64_t amount)
{
    FETCH_ADD(untold.amounts[kind], amount);
    FETCH_ADD(unfiled.amounts[kind], amount);
}

void losses_clear(void)
{
    for (int kind = 0; kind < LOSS_KINDS; kind++) {
        STORE(untold.amounts[kind], 0);
        STORE(unfiled.amounts[kind], 0);
    }
}

unsigned long long losses_units(enum loss kind, uint64_t amount)
{
    return (amount - 1) / kinds[kind].unit + 1;
}

const char *losses_words(enum loss kind)
{
    return kinds[kind].words;
}

void losses_report(void)
{
    static char buffer[1024];
    struct text list = text_in(buffer, sizeof buffer);
    for (int kind = 0; kind < LOSS_KINDS; kind++) {
        uint64_t amount = EXCHANGE(untold.amounts[kind], 0);
        if (amount > 0)
            text_add(&list, "%s%llu %s", list.length ? ", " : "", losses_units(kind, amount),
                     kinds[kind].words);
    }
    if (list.length)
        message("not recorded: %s", buffer);
}

void losses_copy(struct losses *copy)
{
    for (int kind = 0; kind < LOSS_KINDS; kind++)
        copy->amounts[kind] = LOAD(unfiled.amounts[kind]);
}

void losses_forget(const struct losses *copy)
{
    for (int kind = 0; kind < LOSS_KINDS; kind++)
        FETCH_ADD(unfiled.amounts[kind], -copy->amounts[kind]);
}
