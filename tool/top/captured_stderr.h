/* Captures what is written to standard error, which would spoil the screen. The descriptor is
 * redirected, so the C library's own messages are captured too, and no progress is shown. */
#ifndef TOOL_TOP_CAPTURED_STDERR_H
#define TOOL_TOP_CAPTURED_STDERR_H

#include "tool/report/remarks.h"

/* Does nothing unless standard error is a terminal. */
void captured_stderr_begin(void);

/* Adds the messages of the last few seconds, the newest first. */
void captured_stderr_add_recent(remarks *list);

/* Gives standard error back, and writes the messages to it: each once, and only the latest if there
 * were many. May be called in a signal handler, and more than once. */
void captured_stderr_release(void);

#endif
