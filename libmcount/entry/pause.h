/* A process is paused while the program wants that and nobody is reading it live.
 * Context: anywhere, but for pause_start. */
#ifndef LIBMCOUNT_ENTRY_PAUSE_H
#define LIBMCOUNT_ENTRY_PAUSE_H

#include <stdbool.h>

/* Context: ordinary. */
void pause_start(bool is_wanted);

void pause_set_wanted(bool is_wanted);
void pause_set_read(bool is_read);

#endif
