/* The MCOUNT_* variables. docs/settings.md says what each means. */
#ifndef LIBMCOUNT_BASE_SETTINGS_H
#define LIBMCOUNT_BASE_SETTINGS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

enum { SETTINGS_MOST_DEPTH = 4096 };

struct settings {
    /* Valid patterns, or empty. They are copies, as programs reuse their environment. */
    char out[PATH_MAX], pprof[PATH_MAX];
    uint32_t hz;
    bool is_rate_chosen; /* by the user, so a long run keeps to it */
    bool tick_only;
    uint32_t stacks, depth, alloc_bytes;
    bool paused, patch, catch_signals, timeline, wall, live;
    uint64_t interval_ns; /* 0 for none */
    int dump_signal;      /* 0 for none */
    int sample_signal;
    bool is_under_valgrind;
};

/* A bad value gets a message and the default. `environment` may be NULL. Context: ordinary. */
void settings_read(struct settings *settings, char *const *environment);

static inline bool settings_want_stacks(const struct settings *settings)
{
    return settings->pprof[0] || settings->live;
}

/* getenv, but NULL for an empty value too. Context: anywhere. */
const char *settings_variable(char *const *environment, const char *name);

#endif
