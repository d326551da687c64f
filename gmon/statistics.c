#include "gmon/statistics.h"

#include <stddef.h>

const char *const statistic_names[STATISTICS] = {
    [STAT_PAGE_FAULTS] = "page_faults",
    [STAT_READY_NS] = "ready_ns",
    [STAT_MISSED_NS] = "missed_ns",
    [STAT_UNHEARD_NS] = "unheard_ns",
    [STAT_FORKS] = "forks",
    [STAT_TICK_SAMPLES] = "tick_samples",
    [STAT_PACED_SAMPLES] = "paced_samples",
    [STAT_SQUARED_WEIGHT] = "squared_weight",
};

const struct tick_cause_descriptor tick_causes[TICK_CAUSES] = {
    [TICK_CHOSEN] = {"chosen", "it was asked for", "leave out --clock tick or MCOUNT_CLOCK=tick"},
    [TICK_FILTER] = {"filter", "the program has a seccomp filter or has prepared for one",
                     "run it without the filter (in Docker: --security-opt seccomp=unconfined)"},
    [TICK_PARANOID] = {"paranoid", "the kernel refuses the task clock to this user",
                       "run: sudo sysctl kernel.perf_event_paranoid=2"},
    [TICK_POLICY] = {"policy", "a security policy refuses perf_event_open", NULL},
    [TICK_MISSING] = {"missing", "this kernel or emulator has no usable task clock", NULL},
    [TICK_NO_PROC] = {"proc", "the task clock cannot be started safely without /proc",
                      "mount /proc"},
    [TICK_SIGNAL] = {"signal", "sampling uses a real-time signal",
                     "set MCOUNT_SAMPLE_SIGNAL to another kind that the program does not handle"},
    [TICK_RESOURCES] = {"resources", "a limit on locked memory, descriptors or threads was reached",
                        "raise ulimit -l, -n or -u"},
    [TICK_SWITCHES] = {"switches", "the task clock would slow down threads that switch this often",
                       NULL},
    [TICK_SHORT_LIVES] = {"short", "the threads or processes are many and short", NULL},
    [TICK_CROWD] = {"crowd", "too many threads are alive for each to have a task clock", NULL},
};
