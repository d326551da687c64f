/* Puts the terminal back when the command ends abruptly: by a signal, a crash or a fatal error.
 * endwin() is not safe in a signal handler, so what it would do is worked out beforehand. */
#ifndef TOOL_TOP_RESTORE_H
#define TOOL_TOP_RESTORE_H

/* Handles the signals that would end the command and are not ignored: the handler restores the
 * terminal and standard error, and raises the signal again. Call it before ncurses starts, which
 * then installs no handlers for them. */
void restore_install(void);

/* Saves the terminal's modes as those to go back to. ncurses must know the terminal. */
void restore_arm(void);

/* Call it after endwin(), when there is nothing left to restore. */
void restore_disarm(void);

#endif
