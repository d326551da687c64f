/* Watching live processes, one interval after another. */
#ifndef TOOL_TOP_WATCH_H
#define TOOL_TOP_WATCH_H

#include "tool/live/session.h"
#include "tool/report/headline.h"
#include "tool/report/namesakes.h"

#include <time.h>

struct watch_options {
    const char *pid; /* as typed */
    const char *const *binaries;
    size_t binary_count;
    const char *sample; /* as typed, or NULL */
    int64_t interval_ns;
    size_t count; /* of intervals; SIZE_MAX for no end */
    /* Applies the filters to an interval, and may add remarks on them. */
    void (*narrow)(struct profile *profile, notes *remarks, const void *context);
    const void *context;
};

struct watch {
    const struct watch_options *options;
    struct session *session;
    int64_t due_ns;  /* when the interval that is under way ends */
    size_t count;    /* of the intervals that have ended */
    char *type_name; /* the type to show; NULL until a process has answered */
    bool has_ended;  /* no process is left */

    /* The last interval. Before the first, the profile is NULL. */
    const struct profile *profile;
    time_t time;
    size_t process_count;
    bool is_idle;                             /* before the filters */
    int64_t whole_totals[PROFILE_MOST_TYPES]; /* likewise */
    notes remarks;

    struct namesake *labels; /* by function; only their `label` may be used */
    size_t label_count;
};

/* Attaches, and begins the first interval. Failure is fatal. */
struct watch watch_open(const struct watch_options *options);

/* Says so if the processes have ended. */
void watch_close(struct watch *watch);

/* Ends the interval, after session_wait() has given `event`. Returns whether another follows. It is
 * fatal if the first answer lacks the type of --sample. */
bool watch_advance(struct watch *watch, enum session_event event);

/* The type to show, or NULL if no process has answered in the last interval. */
const struct sample_type *watch_type(const struct watch *watch);

/* False if the processes ended and left nothing to tell of the last interval. */
bool watch_has_news(const struct watch *watch);

struct type_list {
    const char *names[PROFILE_MOST_TYPES];
    size_t count, shown;
};

/* The last interval's types, in the order that they are offered. */
struct type_list watch_types(const struct watch *watch);

/* Goes on to the next type, or back to the one before. */
void watch_change_type(struct watch *watch, bool goes_back);

#endif
