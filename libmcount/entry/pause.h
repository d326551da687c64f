/* A process is paused while the program wants that and nobody is reading it live.
 * Context: anywhere, but for pause_start. */
#ifndef LIBMCOUNT_ENTRY_PAUSE_H
#define LIBMCOUNT_ENTRY_PAUSE_H

#include "libmcount/base/settings.h"

/* Context: ordinary. */
void pause_start(const struct settings *settings);

void pause_set_wanted(bool is_wanted);
void pause_set_read(bool is_read);

/* Call it at each tick. A live process is paused for most of its life, and the signals would cost
 * it 1%, so its timers stop once a pause has lasted a while. */
void pause_count_tick(void);

#endif
