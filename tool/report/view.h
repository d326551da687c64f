/* What a report shows, as rows in their order, whatever the format. */
#ifndef TOOL_REPORT_VIEW_H
#define TOOL_REPORT_VIEW_H

#include "tool/base/message.h"
#include "tool/model/locks.h"
#include "tool/model/summary.h"
#include "tool/model/waits.h"

struct view;

#define NO_ROW UINT32_MAX

/* What a view's rows have, besides a name and a weight. */
enum {
    HAS_PATH = 1 << 0,
    HAS_PROCESS = 1 << 1, /* a rank and a pid */
    HAS_PROCESS_COUNT = 1 << 2,
    HAS_FUNCTION = 1 << 3, /* with its module, file and line */
    HAS_LINE = 1 << 4,     /* any line of the function, shown before its name */
    HAS_THREAD = 1 << 5,   /* a tid, and what it waited for */
    HAS_CALLS = 1 << 6,
    HAS_COMMAND = 1 << 7,
    HAS_HOLDER = 1 << 8,
    HAS_SPANS = 1 << 9, /* their durations take the place of weights */
};

/* One view of `mcount report`. views.c has the list. */
struct view_kind {
    const char *name; /* after --by; NULL if it has an option of its own */
    const char *json_key;
    const char *title; /* of the column of names */
    unsigned has;
    enum { VIEW_OF_FRAMES, VIEW_OF_SAMPLES, VIEW_TREE, VIEW_CALLERS } shape;

    /* For the first two shapes: adds the rows, and sets `row_of` for each frame or each sample.
     * A sample may have NO_ROW. */
    void (*group)(struct view *view, uint32_t *row_of);

    /* NULL, or what picks the sample type from the one that was named, if any. It may be fatal. */
    const char *(*choose_type)(const struct profile *profile, const char *typed);
};

/* Those of --by, the default first. The list ends with one that has no name. */
extern const struct view_kind view_kinds[];
#define VIEW_BY_FUNCTION (&view_kinds[0])
#define VIEW_BY_LOCK (&view_kinds[7])

extern const struct view_kind view_tree, view_bottom_up, view_callers;

enum relation { RELATION_SELF, RELATION_CALLER, RELATION_CALLEE };

enum view_order { ORDER_USUAL, ORDER_SELF, ORDER_TOTAL, ORDER_CALLS };

struct span_figures {
    int64_t count, p50, p90, p99, max;
};

/* Each kind of view fills in the fields that apply to it. Strings are the profile's or literals. */
struct row {
    const char *name;
    const char *module;  /* its file name */
    const char *file;    /* a source file; or the path of a module or a process's program */
    const char *command; /* of a process */
    const char *title;   /* of the process whose main thread this is; may be NULL */
    uint32_t line;
    uint32_t function;      /* that it is named for */
    uint32_t callee;        /* the function whose calls `cost` has */
    uint32_t depth;         /* in a tree, from 0 */
    bool is_inlined;        /* in a tree */
    size_t processes;       /* that ran a program */
    enum relation relation; /* a caller's or callee's cost is what passes between the two */
    int64_t pid, tid, rank; /* each may be ABSENT */
    struct cost cost;       /* in the view's type */
    double self_seconds, total_seconds;
    struct thread_waits waits; /* of a thread, if the view is of waits */
    bool is_idle;
    const struct lock *lock;
    struct span_figures spans;
};

struct view {
    const struct view_kind *kind;
    const struct profile *profile;
    const struct sample_type *type;
    /* Where the rows' seconds come from: `type` if that is a time, else the profile's CPU time. If
     * it is NULL they are 0. */
    const struct sample_type *clock;
    ARRAY(struct row) rows; /* free(rows.items); a tree keeps none, so read it with view_visit() */
    struct keys row_keys;   /* only while they are grouped */
    enum view_order order;
    size_t top, depth; /* the most rows, and the most levels of a tree; SIZE_MAX for all */

    /* What filters did to the profile. */
    int64_t whole_total; /* the type's total before them */
    bool has_cut_stacks; /* see filter_cuts_stacks(); then weight per call is meaningless */
};

/* Whether the view is one list, and not a tree or the callers. */
static inline bool view_is_flat(const struct view_kind *kind)
{
    return kind->shape <= VIEW_OF_SAMPLES;
}

/* A view with no rows yet, or the whole of a tree. */
struct view view_new(const struct view_kind *kind, const struct profile *profile,
                     const struct sample_type *type);

/* The same, but a flat one has the rows with weight, time or calls, heaviest first. */
struct view view_of(const struct view_kind *kind, const struct profile *profile,
                    const struct sample_type *type);

/* A row with nothing else set, and one that names a function. */
struct row view_row(const char *name);
struct row view_function_row(const struct profile *profile, uint32_t function);

/* For `group`: returns the number of the row with this key, and adds `row` if there is none. */
uint32_t view_find_row(struct view *view, const void *key, size_t size, struct row row);

/* Adds a row for a function, and returns it. */
struct row *view_add_function(struct view *view, uint32_t function, struct cost cost);

/* Puts the rows from `first` on in the view's order, and keeps the top ones. */
void view_arrange(struct view *view, size_t first);

/* Shows `visit` each row in turn. In a tree, parents come before their children. */
void view_visit(const struct view *view, void (*visit)(const struct row *row, void *context),
                void *context);

/* The name of the function in which a row's thread waited the most, or "". */
const char *view_waits_in(const struct view *view, const struct row *row);

/* The name of the function that held a row's lock the most, or NULL if that is not known. */
const char *view_holder(const struct view *view, const struct row *row);

/* Returns, for free(), two costs for each function: its emitted code, and its inlined copies. */
struct cost *view_costs_by_copy(const struct view *view) __attribute__((returns_nonnull));

/* What to put after a function's name: " [inlined]", " [partly inlined]" or "". */
const char *view_inlining(const struct cost *costs_by_copy, uint32_t function);

/* The profile's first type that is a time, or NULL. */
const struct sample_type *view_clock_of(const struct profile *profile);

#endif
