/* The full screen and the keyboard, through ncurses. */
#ifndef TOOL_TOP_TERMINAL_H
#define TOOL_TOP_TERMINAL_H

#include "tool/live/session.h"
#include "tool/report/table.h"

/* Whether standard output is a terminal that can be drawn on, and there is a keyboard. Warns if
 * only TERM stands in the way. */
bool terminal_is_usable(void);

/* Enter and leave full-screen mode. Call terminal_is_usable() and restore_install() first. */
void terminal_open(void);
void terminal_close(void);

/* Like session_wait(), but also returns for a key, and after handling a resize or Ctrl-Z. */
enum session_event terminal_wait(struct session *session, int64_t until_ns);

/* A key is one of these, or else a character. */
enum terminal_key {
    PRESSED_NOTHING = 256,
    PRESSED_UP,
    PRESSED_DOWN,
    PRESSED_PAGE_UP,
    PRESSED_PAGE_DOWN,
    PRESSED_HOME,
    PRESSED_END,
    PRESSED_ENTER,
    PRESSED_BACK,
    PRESSED_BACK_TAB,
    PRESSED_HANG_UP,
};

/* Returns the next key, and does not wait for one. Letters are in lower case. */
int terminal_key(void);

/* Begins a new picture, which is empty, and returns its size. */
struct screen terminal_begin(void);

/* Draws as much of printable text as fits on the line. Returns the column after the whole text. */
size_t terminal_put(size_t line, size_t column, enum style style, bool is_underlined,
                    const char *printable);

/* Reverses a whole line, whose text is drawn. */
void terminal_highlight(size_t line);

/* Sends what differs from the last picture. */
void terminal_show(void);

#endif
