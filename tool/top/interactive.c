#include "tool/top/interactive.h"

#include "tool/base/message.h"
#include "tool/top/draw.h"
#include "tool/top/held.h"
#include "tool/top/plain.h"
#include "tool/top/rescue.h"
#include "tool/top/terminal.h"

/* While a table is held, what the processes send at rotations and endings piles up. */
#define LONGEST_HOLD_NS (300 * INT64_C(1000000000))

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
    struct watch *watch = browser->watch;
    while (answer_keys(browser)) {
        draw(browser);
        enum session_event event =
            terminal_wait(watch->session, watch->due_ns + (browser->is_held ? LONGEST_HOLD_NS : 0));
        if (event == SESSION_END)
            return PROCESS_ENDED;
        if (event != SESSION_TIME)
            continue;
        browser->is_held = false;
        bool goes_on = watch_advance(watch, event);
        browse_update(browser);
        if (!goes_on)
            return COUNT_REACHED;
    }
    return USER_QUIT;
}

/* The interval that the end has cut short may be next to nothing. So the table that was on the
 * screen stays, if there was one, and only the last interval's losses are added. */
static void take_leave(struct browser *browser)
{
    struct watch *watch = browser->watch;
    bool had_table = watch->profile;
    if (had_table)
        plain_print(&browser->listing);
    watch_advance(watch, SESSION_END);
    browse_update(browser);
    notes losses = {0};
    if (had_table)
        notes_add_unrecorded(&losses, watch->profile);
    else if (watch_has_news(watch))
        plain_print(&browser->listing);
    for (size_t i = 0; i < losses.count; i++)
        warn("%s", losses.items[i]);
    notes_free(&losses);
}

void interactive_run(const struct watch_options *options)
{
    rescue_install();
    held_begin();
    struct watch watch = watch_open(options);
    struct browser browser = browse_begin(&watch);
    terminal_open();
    enum ending ending = show_intervals(&browser);
    terminal_close();
    if (ending == COUNT_REACHED)
        plain_print(&browser.listing);
    else if (ending == PROCESS_ENDED)
        take_leave(&browser);
    held_release();
    browse_end(&browser);
    watch_close(&watch);
}
