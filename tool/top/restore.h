/* Puts the terminal back when the command ends abruptly: by a signal, a crash or a fatal error.
 * endwin() is not safe in a signal handler, so what it would do is worked out beforehand. */
#ifndef TOOL_TOP_RESTORE_H
#define TOOL_TOP_RESTORE_H

/* Takes the signals that would end the command, and that are not ignored. They still end it, after
 * the rescue and captured_stderr_release(). Call it before ncurses starts, which then leaves them
 * alone. */
void restore_install(void);

/* Notes the terminal's modes as those to go back to. ncurses must know the terminal. */
void restore_arm(void);

/* The terminal is as it was found, and needs no rescue. */
void restore_disarm(void);

#endif
