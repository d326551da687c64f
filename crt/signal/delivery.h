/* The runtime's signal handler: it samples, writes on request, writes before a signal ends the
 * process, and otherwise does what the program's own action says. */
#ifndef CRT_SIGNAL_DELIVERY_H
#define CRT_SIGNAL_DELIVERY_H

#include "libmcount/base/settings.h"

/* Context: ordinary. */
void delivery_start(const struct settings *settings, bool is_guest);

/* How many of the program's handlers the calling thread has entered. */
unsigned delivery_handlers_called(void);

#endif
