#include "tool/top/terminal.h"

#include "tool/base/message.h"
#include "tool/base/text.h"
#include "tool/top/restore.h"

#include <locale.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define NCURSES_NOMACROS
#if __has_include(<ncursesw/curses.h>)
#include <ncursesw/curses.h>
#include <ncursesw/term.h>
#else
#include <curses.h>
#include <term.h>
#endif
#undef columns
#undef lines

enum { ESCAPE = 27, DELETE = 127, REDRAW = '\f', ESCAPE_DELAY_MS = 50, SHORTEST_CUT = 3 };

static FILE *keyboard;
static SCREEN *curses;
static bool has_colour;
static sigset_t usual_mask;
static volatile sig_atomic_t must_stop, was_stopped, was_resized;

bool terminal_is_usable(void)
{
    const char *kind = getenv("TERM");
    int cause;
    if (!status_is_terminal(stdout))
        return false;
    if (setupterm(NULL, STDOUT_FILENO, &cause) != OK) {
        warn("TERM=%s names no known terminal, so the tables are plain; try TERM=xterm",
             kind ? kind : "");
        return false;
    }
    if (cursor_address && clear_screen)
        keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    return keyboard != NULL;
}

static void record_signal(int number)
{
    must_stop |= number == SIGTSTP;
    was_stopped |= number == SIGCONT;
    was_resized |= number == SIGWINCH;
}

/* These signals arrive only in terminal_wait(), so none is missed. */
static void take_signals(void)
{
    struct sigaction action = {.sa_handler = record_signal};
    struct sigaction old;
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGCONT);
    sigaddset(&action.sa_mask, SIGTSTP);
    sigaddset(&action.sa_mask, SIGWINCH);
    sigprocmask(SIG_BLOCK, &action.sa_mask, &usual_mask);
    sigaction(SIGCONT, &action, NULL);
    sigaction(SIGWINCH, &action, NULL);
    if (sigaction(SIGTSTP, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
        sigaction(SIGTSTP, &action, NULL);
}

/* In the background, this stops the command until it is brought to the front. */
static void await_foreground(void)
{
    tcdrain(STDOUT_FILENO);
}

static void start_colours(void)
{
    has_colour =
        screen_allows_colour() && has_colors() && start_color() == OK && use_default_colors() == OK;
    if (!has_colour)
        return;
    init_pair(STYLE_RED, COLOR_RED, -1);
    init_pair(STYLE_YELLOW, COLOR_YELLOW, -1);
    init_pair(STYLE_GREEN, COLOR_GREEN, -1);
}

void terminal_open(void)
{
    /* Output is UTF-8 whatever the user's locale, as in every report. */
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "");
    /* ncurses would take these for a fixed size. */
    unsetenv("LINES");
    unsetenv("COLUMNS");
    await_foreground();
    take_signals();
    restore_arm();
    del_curterm(cur_term);
    curses = newterm(NULL, stdout, keyboard);
    if (!curses)
        fatal("cannot draw on this terminal; pipe the output to cat for plain tables");
    start_colours();
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, true);
    nodelay(stdscr, true);
    typeahead(-1);
    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_DELAY_MS);
}

void terminal_close(void)
{
    endwin();
    restore_disarm();
    delscreen(curses);
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);
}

static void stop(void)
{
    struct sigaction usual = {.sa_handler = SIG_DFL};
    struct sigaction ours;
    sigset_t output, blocked;
    /* If a script that runs us has stopped first, the shell has the terminal already. */
    sigemptyset(&output);
    sigaddset(&output, SIGTTOU);
    sigprocmask(SIG_BLOCK, &output, &blocked);
    endwin();
    restore_disarm();
    sigaction(SIGTSTP, &usual, &ours);
    raise(SIGTSTP);
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);
    await_foreground();
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    sigaction(SIGTSTP, &ours, NULL);
    def_shell_mode();
    restore_arm();
}

static void start_afresh(void)
{
    struct winsize size;
    if (isendwin())
        doupdate();
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, true);
}

enum session_event terminal_wait(struct session *session, int64_t until_ns)
{
    enum session_event event = session_wait(session, until_ns, fileno(keyboard), &usual_mask);
    if (must_stop)
        stop();
    else if (was_stopped) /* by SIGSTOP, after which the shell has set its own modes */
        endwin();
    if (must_stop || was_stopped || was_resized)
        start_afresh();
    must_stop = was_stopped = was_resized = false;
    return event;
}

static bool has_hung_up(void)
{
    struct pollfd state = {fileno(keyboard), POLLIN, 0};
    return poll(&state, 1, 0) > 0 && state.revents & (POLLHUP | POLLERR | POLLNVAL);
}

int terminal_key(void)
{
    for (;;) {
        int key = getch();
        switch (key) {
        case ERR: return has_hung_up() ? PRESSED_HANG_UP : PRESSED_NOTHING;
        case KEY_UP: return PRESSED_UP;
        case KEY_DOWN: return PRESSED_DOWN;
        case KEY_PPAGE: return PRESSED_PAGE_UP;
        case KEY_NPAGE: return PRESSED_PAGE_DOWN;
        case KEY_HOME: return PRESSED_HOME;
        case KEY_END: return PRESSED_END;
        case KEY_BTAB: return PRESSED_BACK_TAB;
        case KEY_ENTER:
        case KEY_RIGHT:
        case '\n':
        case '\r': return PRESSED_ENTER;
        case KEY_BACKSPACE:
        case KEY_LEFT:
        case DELETE:
        case ESCAPE: return PRESSED_BACK;
        case REDRAW: clearok(curscr, true); break;
        default:
            if (key < DELETE)
                return key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key;
        }
    }
}

struct screen terminal_begin(void)
{
    erase();
    return (struct screen){(size_t)COLS, (size_t)LINES, has_colour};
}

static int attributes_of(enum style style, bool is_underlined)
{
    attr_t look = style == STYLE_BOLD                   ? A_BOLD
                  : !has_colour || style == STYLE_PLAIN ? A_NORMAL
                  : style == STYLE_FAINT                ? A_DIM
                                                        : (attr_t)COLOR_PAIR(style);
    return (int)(is_underlined ? look | A_UNDERLINE : look);
}

size_t terminal_put(size_t line, size_t column, enum style style, bool is_underlined,
                    const char *printable)
{
    size_t width = text_width(printable);
    size_t room = column < (size_t)COLS ? (size_t)COLS - column : 0;
    if (width <= room || room >= SHORTEST_CUT) {
        char *fitted = text_cut_end(printable, room);
        attrset(attributes_of(style, is_underlined));
        mvaddstr((int)line, (int)column, fitted);
        free(fitted);
    }
    return column + width;
}

void terminal_highlight(size_t line)
{
    mvchgat((int)line, 0, -1, A_REVERSE, 0, NULL);
}

void terminal_show(void)
{
    refresh();
}
