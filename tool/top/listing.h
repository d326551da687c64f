/* The rows of an interval's table, and their cells. */
#ifndef TOOL_TOP_LISTING_H
#define TOOL_TOP_LISTING_H

#include "tool/report/table.h"
#include "tool/report/view.h"
#include "tool/top/monitor.h"

#define NO_FUNCTION UINT32_MAX

/* Waits, memory allocated and memory in use. */
enum { LISTING_EXTRAS = 3 };

/* It lasts until the monitor advances. After that it can only be freed. */
struct listing {
    const struct monitor *monitor;
    struct view view;    /* with no rows and no type if no process answered */
    struct cost *copies; /* for view_inlining(); NULL if inlining is not marked */
    struct {
        const struct sample_type *type; /* NULL if there is no such column */
        struct cost *costs;             /* by function */
    } extras[LISTING_EXTRAS];
};

struct listing_choice {
    uint32_t subject;  /* whose callers and callees are shown; NO_FUNCTION for every function */
    bool is_bottom_up; /* with no subject: the heavier functions, each above its callers */
    enum view_order order;
    bool marks_inlining; /* not for a pipe, where scripts take the name from the line's end */
};

struct listing listing_of(const struct monitor *monitor, struct listing_choice choice);

/* What the options ask for, with no marks. */
struct listing listing_at_start(const struct monitor *monitor);

void listing_free(struct listing *listing);

/* The titles, and up to `count` rows from `first` on. */
struct table listing_table(const struct listing *listing, size_t first, size_t count);

#endif
