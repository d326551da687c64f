/* Hands out the numbers of an array's entries, and frees unused ones by mark and sweep. Context:
 * anywhere. Threads may take and keep at once, but not while one unmarks or sweeps. */
#ifndef LIBMCOUNT_TABLE_SLOTS_H
#define LIBMCOUNT_TABLE_SLOTS_H

#include "libmcount/base/compiler.h"

#include <stdint.h>

enum { SLOT_FREE, SLOT_USED, SLOT_UNMARKED };

struct slots {
    uint8_t *states; /* zeroed at first */
    uint32_t count;
    uint32_t next;  /* all before it have been tried since the last sweep */
    uint32_t taken; /* since then */
};

/* Returns `count` if none is free. */
static inline uint32_t slots_take(struct slots *slots)
{
    while (LOAD(slots->next) < slots->count) {
        uint32_t slot = FETCH_ADD(slots->next, 1);
        if (slot < slots->count && LOAD(slots->states[slot]) == SLOT_FREE) {
            STORE(slots->states[slot], SLOT_USED);
            FETCH_ADD(slots->taken, 1);
            return slot;
        }
    }
    return slots->count;
}

/* Says that a slot is still in use. */
static inline void slots_keep(struct slots *slots, uint32_t slot)
{
    if (LOAD(slots->states[slot]) == SLOT_UNMARKED)
        STORE(slots->states[slot], SLOT_USED);
}

static inline void slots_unmark_all(struct slots *slots)
{
    for (uint32_t slot = 0; slot < slots->count; slot++)
        if (slots->states[slot] == SLOT_USED)
            slots->states[slot] = SLOT_UNMARKED;
}

/* Frees those that have not been kept since they were unmarked. */
static inline void slots_sweep(struct slots *slots)
{
    for (uint32_t slot = 0; slot < slots->count; slot++)
        if (slots->states[slot] == SLOT_UNMARKED)
            slots->states[slot] = SLOT_FREE;
    slots->next = slots->taken = 0;
}

#endif
