/* MCOUNT_INTERVAL. It has a thread, because a timer's signal would interrupt the program's waits.
 */
#ifndef CRT_INTERVAL_H
#define CRT_INTERVAL_H

#include <stdint.h>

/* Does nothing for 0. Context: ordinary. */
void interval_start(uint64_t ns);

/* Gives a forked child its own thread. Context: a fork handler. */
void interval_after_fork(void);

#endif
