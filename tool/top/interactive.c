#include "tool/top/interactive.h"

#include "tool/top/draw.h"
#include "tool/top/held.h"
#include "tool/top/plain.h"
#include "tool/top/rescue.h"
#include "tool/top/terminal.h"

/* While a table is held, what the processes send piles up. */
#define LONGEST_HOLD_NS (300 * INT64_C(1000000000))

/* Returns false if the user has quit. */
static bool answer_keys(struct browser *browser)
{
    for (int key; (key = terminal_key()) != PRESSED_NOTHING;)
        if (!browse_press(browser, key))
            return false;
    return true;
}

/* Returns false if the user has quit. */
static bool show_intervals(struct browser *browser)
{
    struct watch *watch = browser->watch;
    while (answer_keys(browser)) {
        draw(browser);
        enum session_event event =
            terminal_wait(watch->session, watch->due_ns + (browser->is_held ? LONGEST_HOLD_NS : 0));
        if (event != SESSION_TIME && event != SESSION_END)
            continue;
        browser->is_held = false;
        bool goes_on = watch_advance(watch, event);
        browse_update(browser);
        if (!goes_on)
            return true;
    }
    return false;
}

void interactive_run(const struct watch_options *options)
{
    rescue_install();
    held_begin();
    struct watch watch = watch_open(options);
    struct browser browser = browse_begin(&watch);
    terminal_open();
    bool has_run_out = show_intervals(&browser);
    terminal_close();
    if (has_run_out && watch_has_news(&watch))
        plain_print(&browser.listing);
    held_release();
    browse_end(&browser);
    watch_close(&watch);
}
