/* What could not be recorded, and why. Context: anywhere; all but losses_add by one thread at a
 * time. */
#ifndef LIBMCOUNT_BASE_LOSSES_H
#define LIBMCOUNT_BASE_LOSSES_H

#include "libmcount/base/text.h"

enum loss {
    LOSS_CALLS_NO_MEMORY,
    LOSS_CALLS_NO_MODULE,
    LOSS_CALLERS, /* the call is counted, but as one from outside its module */
    LOSS_NS_NO_MEMORY,
    LOSS_NS_NO_TIMER,
    LOSS_NS_SIGNAL_BLOCKED,
    LOSS_NS_DISPATCHING,
    LOSS_NS_BETWEEN_TICKS,
    LOSS_NS_UNSEEN_CHILD,
    LOSS_NS_ROTATED,
    LOSS_NS_WAITS_NO_PROC,
    LOSS_NS_WAITS_PROC_CLOSED,
    LOSS_NS_WAITS_REFUSED,
    LOSS_STACKS_NO_MEMORY,
    LOSS_LABELS_TOO_DEEP,
    LOSS_LABELS_TOO_MANY,
    LOSS_SAMPLE_TIMES,
    LOSS_MARKERS,
    LOSS_SPANS_TOO_DEEP,
    LOSS_BYTES_NO_MEMORY,
    LOSS_KINDS
};

struct losses {
    _Alignas(8) uint64_t amounts[LOSS_KINDS];
};

void losses_add(enum loss kind, uint64_t amount);
void losses_clear(void);

/* Prints one line with all that was added since the last one, if anything was. */
void losses_report(void);

/* What a file should state: all that was added and not forgotten, whether or not it was printed. */
void losses_copy(struct losses *copy);
void losses_forget(const struct losses *copy);

/* The two parts of "12 calls (out of memory)". `amount` is not 0. */
unsigned long long losses_units(enum loss kind, uint64_t amount);
const char *losses_words(enum loss kind);

#endif
