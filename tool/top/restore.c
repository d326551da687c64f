#include "tool/top/restore.h"

#include "tool/top/captured_stderr.h"

#include <signal.h>
#include <termios.h>
#include <unistd.h>

#if __has_include(<ncursesw/curses.h>)
#include <ncursesw/curses.h>
#include <ncursesw/term.h>
#else
#include <curses.h>
#include <term.h>
#endif

static struct termios modes;
static char reset_sequence[512];
static size_t reset_length;
static volatile sig_atomic_t is_armed;

static void restore(void)
{
    /* In the background, the terminal is another program's. */
    pid_t owner = tcgetpgrp(STDOUT_FILENO);
    if (is_armed && (owner < 0 || owner == getpgrp())) {
        tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
        is_armed = write(STDOUT_FILENO, reset_sequence, reset_length) < 0;
    }
    captured_stderr_release();
}

/* SA_RESETHAND has restored the default action, which takes effect when this returns. */
static void end_by_signal(int number)
{
    restore();
    raise(number);
}

static bool ends_process(int number)
{
    static const int others[] = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (number == others[i])
            return false;
    return true;
}

void restore_install(void)
{
    struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = (int)SA_RESETHAND};
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGTTOU);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction old;
        if (ends_process(number) && sigaction(number, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(number, &action, NULL);
    }
    atexit(restore);
}

static int add_byte(int byte)
{
    if (reset_length < sizeof reset_sequence)
        reset_sequence[reset_length++] = (char)byte;
    return byte;
}

void restore_arm(void)
{
    /* Without a second screen to leave, the prompt must not land in the middle of the table. */
    const char *const steps[] = {exit_attribute_mode, orig_pair, cursor_normal, keypad_local,
                                 exit_ca_mode ? exit_ca_mode : clear_screen};
    is_armed = false;
    reset_length = 0;
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i])
            tputs(steps[i], 1, add_byte);
    is_armed = tcgetattr(STDOUT_FILENO, &modes) == 0;
}

void restore_disarm(void)
{
    is_armed = false;
}
