#include "tool/top/plain.h"

#include "tool/base/amount.h"
#include "tool/base/output.h"
#include "tool/base/text.h"
#include "tool/top/caption.h"

/* Besides rows and remarks: two lines above the titles, the titles, "N more", a gap, a message and
 * the prompt. */
enum { OTHER_LINES = 7, FEWEST_ROWS = 5 };

static size_t room_for_rows(const struct screen *screen, const struct caption *caption)
{
    size_t taken = OTHER_LINES + text_width(caption->figures) / screen->columns;
    for (size_t i = 0; i < caption->remarks.count; i++)
        taken += 1 + text_width(caption->remarks.items[i].text) / screen->columns;
    return screen->lines > taken + FEWEST_ROWS ? screen->lines - taken : FEWEST_ROWS;
}

void plain_print(const struct listing *listing)
{
    FILE *out = output_open(NULL);
    struct screen screen = screen_of(out);
    screen.has_colour = false;
    struct caption caption = caption_of(listing->monitor, screen.columns);
    fprintf(out, "%s\n", caption.title);
    screen_say(out, &screen, STYLE_PLAIN, caption.figures);

    size_t room = room_for_rows(&screen, &caption);
    struct table table = listing_table(listing, 0, room);
    table_finish(&table, out, &screen);
    if (listing->view.rows.count > room)
        fprintf(out, "%s more rows\n",
                amount_format_count((int64_t)(listing->view.rows.count - room)).text);
    for (size_t i = 0; i < caption.remarks.count; i++)
        screen_say(out, &screen, STYLE_PLAIN, caption.remarks.items[i].text);
    fputc('\n', out);
    output_close(out);
    caption_free(&caption);
}

void plain_run(const struct monitor_options *options)
{
    struct monitor monitor = monitor_open(options);
    for (bool goes_on = true; goes_on;) {
        enum session_event event = session_wait(monitor.session, monitor.due_ns, -1, NULL);
        if (event == SESSION_SIGNAL)
            continue;
        goes_on = monitor_advance(&monitor, event);
        struct listing listing = listing_at_start(&monitor);
        if (monitor_has_output(&monitor))
            plain_print(&listing);
        listing_free(&listing);
    }
    monitor_close(&monitor);
}
