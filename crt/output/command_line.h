/* The process's command line, as it was at the start: servers write over theirs. */
#ifndef CRT_OUTPUT_COMMAND_LINE_H
#define CRT_OUTPUT_COMMAND_LINE_H

/* Context: the start. */
void command_line_start(void);

/* The words, with quotes where a shell would need them; a long line ends in "...". It is "" if the
 * kernel did not tell. Context: anywhere. */
const char *command_line(void);

#endif
