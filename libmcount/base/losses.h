/* Counts what could not be recorded. Context: anywhere; all but losses_add by one thread at a
 * time. */
#ifndef LIBMCOUNT_BASE_LOSSES_H
#define LIBMCOUNT_BASE_LOSSES_H

#include "gmon/losses.h"
#include "libmcount/base/text.h"

struct losses {
    _Alignas(8) uint64_t amounts[LOSS_KINDS];
};

void losses_add(enum loss_kind kind, uint64_t amount);
void losses_clear(void);

/* Prints one line with all that was added since the last one, if anything was. */
void losses_report(void);

/* What a file should state: all that was added and not forgotten, whether or not it was printed. */
void losses_copy(struct losses *copy);
void losses_forget(const struct losses *copy);

/* The count that the user sees for an amount, which is not 0. */
unsigned long long losses_count(enum loss_kind kind, uint64_t amount);

#endif
