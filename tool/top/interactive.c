#include "tool/top/interactive.h"

#include "tool/report/remarks.h"
#include "tool/top/captured_stderr.h"
#include "tool/top/draw.h"
#include "tool/top/plain.h"
#include "tool/top/restore.h"
#include "tool/top/terminal.h"

/* While the table is frozen, the deltas that processes send at rotations and exits pile up. */
#define LONGEST_FREEZE_NS (300 * INT64_C(1000000000))

/* Returns false if the user has quit. */
static bool answer_keys(struct browser *browser)
{
    for (int key; (key = terminal_key()) != PRESSED_NOTHING;)
        if (!browse_press(browser, key))
            return false;
    return true;
}

enum ending { USER_QUIT, COUNT_REACHED, PROCESS_ENDED };

static enum ending show_intervals(struct browser *browser)
{
    struct monitor *monitor = browser->monitor;
    while (answer_keys(browser)) {
        draw(browser);
        enum session_event event = terminal_wait(
            monitor->session, monitor->due_ns + (browser->is_frozen ? LONGEST_FREEZE_NS : 0));
        if (event == SESSION_END)
            return PROCESS_ENDED;
        if (event != SESSION_TIME)
            continue;
        browser->is_frozen = false;
        bool goes_on = monitor_advance(monitor, event);
        browse_update(browser);
        if (!goes_on)
            return COUNT_REACHED;
    }
    return USER_QUIT;
}

/* The last interval was cut short and may be nearly empty. So print the table that was on the
 * screen, if there was one, and add only the last interval's losses. */
static void print_last_interval(struct browser *browser)
{
    struct monitor *monitor = browser->monitor;
    bool had_table = monitor->profile;
    if (had_table)
        plain_print(&browser->listing);
    monitor_advance(monitor, SESSION_END);
    browse_update(browser);
    remarks losses = {0};
    if (had_table)
        remarks_add_losses(&losses, &(struct remark_subject){.profile = monitor->profile});
    else if (monitor_has_output(monitor))
        plain_print(&browser->listing);
    remarks_print(&losses);
}

void interactive_run(const struct monitor_options *options)
{
    restore_install();
    captured_stderr_begin();
    struct monitor monitor = monitor_open(options);
    struct browser browser = browse_begin(&monitor);
    terminal_open();
    enum ending ending = show_intervals(&browser);
    terminal_close();
    if (ending == COUNT_REACHED)
        plain_print(&browser.listing);
    else if (ending == PROCESS_ENDED)
        print_last_interval(&browser);
    captured_stderr_release();
    browse_end(&browser);
    monitor_close(&monitor);
}
