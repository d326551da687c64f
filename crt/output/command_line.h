/* The process's command line, as it was at the start, and the title that a server writes over it.
 */
#ifndef CRT_OUTPUT_COMMAND_LINE_H
#define CRT_OUTPUT_COMMAND_LINE_H

/* Context: the start. */
void command_line_start(void);

/* The words, with quotes where a shell would need them; a long line ends in "...". It is "" if the
 * kernel did not tell. Context: anywhere. */
const char *command_line(void);

/* What `ps` would show now, if the process has changed its first word; or "". Context: under the
 * snapshot lock. */
const char *command_title(void);

#endif
