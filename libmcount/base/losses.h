/* What could not be recorded, and why. Context: anywhere. */
#ifndef LIBMCOUNT_BASE_LOSSES_H
#define LIBMCOUNT_BASE_LOSSES_H

#include <stdint.h>

enum loss {
    LOSS_CALLS_NO_MEMORY,
    LOSS_CALLS_NO_MODULE,
    LOSS_CALLERS, /* the call is counted, but as one from outside its module */
    LOSS_NS_NO_MEMORY,
    LOSS_NS_NO_TIMER,
    LOSS_NS_SIGNAL_BLOCKED,
    LOSS_KINDS
};

void losses_add(enum loss kind, uint64_t amount);
void losses_clear(void);

/* Prints one line with all that was added since the last one, if anything was. */
void losses_report(void);

#endif
