/* A stack table that threads share. Context: anywhere, with signals blocked. */
#ifndef LIBMCOUNT_RECORD_LEDGER_H
#define LIBMCOUNT_RECORD_LEDGER_H

#include "libmcount/base/lock.h"
#include "libmcount/table/stack_table.h"

/* Zero is an empty one, with no memory yet. */
struct ledger {
    struct lock lock;
    struct stack_table *table;
    struct stack_table *copied; /* the table, if it has a copy */
};

/* Sets the size of every table. Context: ordinary. */
void ledgers_start(uint32_t stacks, uint32_t depth);

/* The table, new if need be; NULL when memory is exhausted. Hold the lock. */
struct stack_table *ledger_open(struct ledger *ledger);

/* The rest take the lock themselves, and are for one thread at a time. */

void ledger_copy(struct ledger *ledger);

/* Goes through the last copy: NULL gives the first, and ends it. It needs no lock. */
const struct stack_entry *ledger_next_copied(const struct ledger *ledger,
                                             const struct stack_entry *entry);

/* Takes the first `count` of each copied stack's weights off the table. */
void ledger_forget_copied(struct ledger *ledger, size_t count);

void ledger_clear(struct ledger *ledger);

/* In a forked child. */
void ledger_restart(struct ledger *ledger);

#endif
