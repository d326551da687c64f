/* The runtime's one thread, for MCOUNT_INTERVAL and MCOUNT_WALL. A timer's signal would interrupt
 * the program's waits. */
#ifndef CRT_BACKGROUND_H
#define CRT_BACKGROUND_H

#include <stdint.h>

/* Does nothing unless there is an interval, or waits are recorded. Context: ordinary. */
void background_start(uint64_t interval_ns);

/* Gives a forked child its own thread. Context: a fork handler. */
void background_after_fork(void);

#endif
