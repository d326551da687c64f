/* What a profile says about threads that wait. */
#ifndef TOOL_MODEL_WAITS_H
#define TOOL_MODEL_WAITS_H

#include "tool/model/profile.h"

/* Whether the type has time off the CPU in it. */
bool waits_are_in(const struct sample_type *type);

/* A run that is shorter than this is mostly start-up, so its waiting says little. */
enum { WAITS_SHORT_RUN_NS = 100000000 };

/* Whether the threads of a run that is not short were often ready, but had no CPU. */
bool waits_were_for_cpu(const struct profile *profile);

/* Whether a run that is not short was off the CPU for over half of its time, for another cause. */
bool waits_took_most(const struct profile *profile);

/* The function that asked for a wait: the innermost one that is not the C or C++ library's. */
uint32_t waits_caller(const struct profile *profile, uint32_t stack);

/* What a sample's thread was doing: its system call, or one of NAME_NO_CPU, NAME_STOPPED,
 * NAME_UNKNOWN and NAME_RUNNING. */
#define NAME_RUNNING "[running]"
const char *waits_cause(const struct profile *profile, size_t sample);

/* What tells threads apart. Those that have no tid were summed by name. It has no padding. */
struct thread_key {
    int64_t pid, rank, tid;
    uint64_t name;
};

struct thread_key thread_key_of(const struct tags *tags);

struct thread_waits {
    int64_t cpu, wait;
    uint32_t caller;   /* the waits_caller that has the most of `wait` */
    int64_t in_caller; /* how much of `wait` that function has */
};

/* Returns, for free(), the thread's figures for each set of tags; NULL if there are no waits. */
struct thread_waits *waits_by_tags(const struct profile *profile);

#endif
