/* One screen that refreshes, and answers keys. */
#ifndef TOOL_TOP_INTERACTIVE_H
#define TOOL_TOP_INTERACTIVE_H

#include "tool/top/monitor.h"

/* Runs until the user quits or the intervals end; in the second case the last table is left on the
 * terminal. terminal_is_usable() must hold. */
void interactive_run(const struct monitor_options *options);

#endif
