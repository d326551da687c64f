/* Collects the profiles of live processes, one interval after another. */
#ifndef TOOL_TOP_MONITOR_H
#define TOOL_TOP_MONITOR_H

#include "tool/live/session.h"
#include "tool/model/mine.h"
#include "tool/report/namesakes.h"
#include "tool/report/remarks.h"

#include <time.h>

struct monitor_options {
    const char *pid; /* as typed */
    const char *const *binaries;
    size_t binary_count;
    const char *sample; /* as typed, or NULL */
    int64_t interval_ns;
    size_t count;               /* of intervals; SIZE_MAX for no end */
    bool is_mine, is_bottom_up; /* at the start; keys change both */
    /* Applies the other filters to an interval, and may add remarks on them. */
    void (*narrow)(struct profile *profile, remarks *list, const void *context);
    const void *context;
};

struct monitor {
    const struct monitor_options *options;
    struct session *session;
    int64_t due_ns;  /* when the interval that is under way ends */
    size_t count;    /* of the intervals that have ended */
    char *type_name; /* the type to show; NULL until a process has answered */
    bool has_ended;  /* no process is left */
    bool is_mine;    /* the system's frames are hidden */
    struct mine mine;

    /* The last interval. Before the first, the profile is NULL. */
    struct profile *profile;
    struct profile *unhidden; /* its samples with the system's frames; NULL if it has them still */
    time_t time;
    size_t process_count;
    bool is_idle;                             /* before the filters */
    int64_t whole_totals[PROFILE_MOST_TYPES]; /* likewise */
    remarks remarks;

    struct namesake *labels; /* by function; only their `label` may be used */
    size_t label_count;
};

/* Attaches, and begins the first interval. Failure is fatal. */
struct monitor monitor_open(const struct monitor_options *options);

/* Says so if the processes have ended. */
void monitor_close(struct monitor *monitor);

/* Ends the interval, after session_wait() has given `event`. Returns whether another follows. It is
 * fatal if the first answer lacks the type of --sample. */
bool monitor_advance(struct monitor *monitor, enum session_event event);

/* The type to show, or NULL if no process has answered in the last interval. */
const struct sample_type *monitor_type(const struct monitor *monitor);

/* False if the processes have ended, and the last interval has neither data nor losses. */
bool monitor_has_output(const struct monitor *monitor);

struct type_list {
    const char *names[PROFILE_MOST_TYPES];
    size_t count, shown;
};

/* The last interval's types, in the order that they are offered. */
struct type_list monitor_types(const struct monitor *monitor);

/* Goes on to the next type, or back to the one before. */
void monitor_change_type(struct monitor *monitor, bool goes_back);
void monitor_set_type(struct monitor *monitor, const char *name);

/* Hides the system's frames or shows them again, from the last interval on. */
void monitor_toggle_mine(struct monitor *monitor);

#endif
