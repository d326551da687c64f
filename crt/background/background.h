/* Starts and ends the runtime's one thread, for MCOUNT_INTERVAL, MCOUNT_WALL and MCOUNT_LIVE. They
 * need a thread because a signal would interrupt the program's waits. */
#ifndef CRT_BACKGROUND_BACKGROUND_H
#define CRT_BACKGROUND_BACKGROUND_H

#include "libmcount/base/settings.h"

/* Does nothing unless one of the three is set. `settings` must last. Context: ordinary. */
void background_start(const struct settings *settings);

/* Gives a forked child its own thread. Context: a fork handler. */
void background_after_fork(void);

#endif
