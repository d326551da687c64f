/* Where the user is in the tables, and what the keys do. */
#ifndef TOOL_TOP_BROWSE_H
#define TOOL_TOP_BROWSE_H

#include "tool/top/listing.h"

struct place {
    uint32_t subject; /* the function whose callers are shown, or NO_FUNCTION */
    size_t first;     /* the top row on the screen */
    size_t cursor;
    /* The row that the cursor stays with. Until the user has chosen one, it is NO_FUNCTION. */
    uint32_t function;
    enum relation relation;
};

struct browser {
    struct monitor *monitor;
    struct listing listing;
    enum view_order order;
    bool is_bottom_up;
    struct place place;
    ARRAY(struct place) trail;         /* the places to go back to */
    size_t page;                       /* how many rows the screen has room for */
    size_t widths[TABLE_MOST_COLUMNS]; /* the widest that the columns have been in this place */
    bool is_frozen;                    /* the interval stays on the screen */
};

struct browser browse_begin(struct monitor *monitor);
void browse_end(struct browser *browser);

/* Call it when the monitor has advanced. */
void browse_update(struct browser *browser);

/* Sets `page`, and scrolls to keep the cursor on it. */
void browse_set_page(struct browser *browser, size_t page);

/* Acts on what terminal_key() gave. Returns false to quit. */
bool browse_press(struct browser *browser, int key);

/* The function that most held the lock for which the cursor's function waited most; or NO_FUNCTION.
 */
uint32_t browse_holder(const struct browser *browser);

#endif
