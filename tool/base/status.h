/* How the command is getting on: its line of progress, and its exit status after a failure. */
#ifndef TOOL_BASE_STATUS_H
#define TOOL_BASE_STATUS_H

#include <stdbool.h>
#include <stdio.h>

enum { STATUS_TROUBLE = 2 };

/* These two exit with STATUS_TROUBLE, or with what fatal_status() chose. */
_Noreturn void status_fail(void);
_Noreturn void out_of_memory(void);
void fatal_status(int status);

/* Whether the stream is a terminal that understands escape sequences. */
bool status_is_terminal(FILE *stream);

/* Shows how far long work has come, once it has taken a while, and only on a terminal. `all` is 0
 * when it is not known. Cheap enough to call for every item. Messages and output end it. */
void progress(const char *what, size_t done, size_t all);
void progress_now(const char *what, size_t done, size_t all); /* with no waiting */
void progress_end(void);

#endif
