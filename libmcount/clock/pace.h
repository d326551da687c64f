/* Whether a thread should have the task clock, and with what period. This is arithmetic alone.
 * Context: anywhere. */
#ifndef LIBMCOUNT_CLOCK_PACE_H
#define LIBMCOUNT_CLOCK_PACE_H

#include <stdbool.h>
#include <stdint.h>

/* What a thread has done since its clocks were last reviewed. */
struct activity {
    uint64_t cpu_ns, real_ns;
    uint64_t sleeps, switches;
};

/* `total` counts the thread's signals, and `recent` those since the last review. */
bool pace_wants_review(uint64_t total, uint32_t recent, uint64_t switches, bool has_task_clock);

/* The task clock makes each context switch slower. `all_switches` are the whole process's. */
bool pace_switches_too_often(const struct activity *activity, uint64_t all_switches,
                             bool has_task_clock);

/* The mean period. `hz` is the rate that the user has asked for, or 0. */
uint64_t pace_mean_ns(uint32_t hz, uint64_t process_cpu_ns, const struct activity *activity);

/* A period near the mean, and never under 1 ms. */
uint64_t pace_draw_ns(uint64_t mean_ns, uint32_t random);

/* A token bucket that limits how often task clocks start, since one start costs as much as a short
 * thread. `*full_at_ns` is when the bucket will be full again, and starts at 0. */
bool pace_take_token(uint64_t *full_at_ns, uint64_t now_ns);

#endif
