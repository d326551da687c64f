#include "libmcount/base/losses.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/message.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

static const struct {
    uint64_t unit;
    const char *words;
} kinds[LOSS_KINDS] = {
    [LOSS_CALLS_NO_MEMORY] = {1, "calls (out of memory)"},
    [LOSS_CALLS_NO_MODULE] = {1, "calls (to code in no loaded file)"},
    [LOSS_CALLERS] = {1, "callers (the compiler did not pass them to the hook)"},
    [LOSS_NS_NO_MEMORY] = {NS_PER_MS, "ms of CPU time (out of memory)"},
    [LOSS_NS_NO_TIMER] = {NS_PER_MS, "ms of CPU time (no timer could be had; see ulimit -i)"},
    [LOSS_NS_SIGNAL_BLOCKED] = {NS_PER_MS, "ms of CPU time (the sampling signal was blocked or "
                                           "taken; see MCOUNT_SAMPLE_SIGNAL)"},
};

static _Alignas(8) uint64_t amounts[LOSS_KINDS];

void losses_add(enum loss kind, uint64_t amount)
{
    FETCH_ADD(amounts[kind], amount);
}

void losses_clear(void)
{
    for (int kind = 0; kind < LOSS_KINDS; kind++)
        STORE(amounts[kind], 0);
}

void losses_report(void)
{
    char buffer[512];
    struct text list = text_in(buffer, sizeof buffer);
    for (int kind = 0; kind < LOSS_KINDS; kind++) {
        unsigned long long amount = EXCHANGE(amounts[kind], 0);
        if (amount > 0)
            text_add(&list, "%s%llu %s", list.length ? ", " : "",
                     (amount - 1) / kinds[kind].unit + 1, kinds[kind].words);
    }
    if (list.length)
        message("not recorded: %s", buffer);
}
