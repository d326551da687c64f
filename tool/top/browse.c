#include "tool/top/browse.h"

#include "tool/top/terminal.h"

#include <string.h>

struct browser browse_begin(struct monitor *monitor)
{
    return (struct browser){
        .monitor = monitor,
        .listing = listing_at_start(monitor),
        .order = ORDER_SELF,
        .is_bottom_up = monitor->options->is_bottom_up,
        .place = {.subject = NO_FUNCTION, .function = NO_FUNCTION},
        .page = 1,
    };
}

void browse_end(struct browser *browser)
{
    listing_free(&browser->listing);
    free(browser->trail.items);
}

static void put_cursor(struct browser *browser, size_t number)
{
    const struct view *view = &browser->listing.view;
    struct place *place = &browser->place;
    if (view->rows.count == 0)
        return;
    place->cursor = number < view->rows.count ? number : view->rows.count - 1;
    place->function = view->rows.items[place->cursor].function;
    place->relation = view->rows.items[place->cursor].relation;
}

/* The cursor follows its function. Rows with little weight change places in every interval, so if
 * the function has left the page, the cursor stays on its line and the screen does not jump. It
 * does so in a tree too, where a function has many rows. */
static void find_cursor(struct browser *browser)
{
    const struct view *view = &browser->listing.view;
    const struct place *place = &browser->place;
    size_t number = place->cursor;
    if (place->function == NO_FUNCTION)
        return;
    for (size_t i = 0; view->kind->shape != VIEW_TREE && i < view->rows.count; i++) {
        const struct row *row = &view->rows.items[i];
        bool is_near = i >= place->first && i < place->first + browser->page;
        if (row->function == place->function && row->relation == place->relation &&
            (is_near || view->kind->shape == VIEW_CALLERS))
            number = i;
    }
    put_cursor(browser, number);
}

void browse_update(struct browser *browser)
{
    listing_free(&browser->listing);
    browser->listing = listing_of(browser->monitor, (struct listing_choice){browser->place.subject,
                                                                            browser->is_bottom_up,
                                                                            browser->order, true});
    find_cursor(browser);
}

void browse_set_page(struct browser *browser, size_t page)
{
    struct place *place = &browser->place;
    size_t count = browser->listing.view.rows.count;
    browser->page = page;
    if (count == 0)
        return;
    if (place->first + page > count)
        place->first = count > page ? count - page : 0;
    if (place->cursor < place->first)
        place->first = place->cursor;
    if (place->cursor >= place->first + page)
        place->first = place->cursor + 1 - page;
}

static void go_to(struct browser *browser, struct place place)
{
    browser->place = place;
    memset(browser->widths, 0, sizeof browser->widths);
    browse_update(browser);
}

/* The cursor starts on the heaviest row of all functions, or else on the subject. */
static void start_at(struct browser *browser, uint32_t subject)
{
    go_to(browser, (struct place){subject, 0, 0, subject, RELATION_SELF});
}

static void show_callers(struct browser *browser)
{
    const struct view *view = &browser->listing.view;
    if (view->rows.count == 0)
        return;
    put_cursor(browser, browser->place.cursor);
    if (browser->place.function == browser->place.subject)
        return;
    ARRAY_ADD(browser->trail, browser->place);
    start_at(browser, browser->place.function);
}

uint32_t browse_holder(const struct browser *browser)
{
    const struct view *view = &browser->listing.view;
    if (browser->place.cursor >= view->rows.count || view->profile->locks.count == 0)
        return NO_FUNCTION;
    uint32_t *locks = locks_by_waiter(view->profile);
    uint32_t number = locks[view->rows.items[browser->place.cursor].function];
    free(locks);
    uint32_t holder = number ? view->profile->locks.items[number - 1].holder : NO_HOLDER;
    return holder == NO_HOLDER ? NO_FUNCTION : holder;
}

static void show_holder(struct browser *browser)
{
    uint32_t holder = browse_holder(browser);
    if (holder == NO_FUNCTION)
        return;
    ARRAY_ADD(browser->trail, browser->place);
    monitor_set_type(browser->monitor, type_descriptors[TYPE_BLOCKING].name);
    start_at(browser, holder);
}

/* Callers and callees have no self weight to sort by, and a tree has nothing else. */
static void change_order(struct browser *browser)
{
    enum view_order order = browser->listing.view.order;
    if (browser->listing.view.kind->shape == VIEW_TREE)
        return;
    browser->order = order == ORDER_CALLS ? ORDER_SELF : order + 1;
    start_at(browser, browser->place.subject);
}

/* From a function's callers, it always leads to the tree. */
static void toggle_bottom_up(struct browser *browser)
{
    browser->is_bottom_up = browser->listing.view.kind != &view_bottom_up;
    browser->trail.count = 0;
    start_at(browser, NO_FUNCTION);
}

static void move_up(struct browser *browser, size_t rows)
{
    put_cursor(browser, browser->place.cursor > rows ? browser->place.cursor - rows : 0);
}

static void turn_page(struct browser *browser, bool goes_back)
{
    struct place *place = &browser->place;
    if (goes_back) {
        place->first -= place->first > browser->page ? browser->page : place->first;
        move_up(browser, browser->page);
    } else {
        place->first += browser->page;
        put_cursor(browser, place->cursor + browser->page);
    }
}

bool browse_press(struct browser *browser, int key)
{
    switch (key) {
    case 'q':
    case PRESSED_HANG_UP: return false;
    case 'k':
    case PRESSED_UP: move_up(browser, 1); break;
    case 'j':
    case PRESSED_DOWN: put_cursor(browser, browser->place.cursor + 1); break;
    case PRESSED_PAGE_UP:
    case PRESSED_PAGE_DOWN: turn_page(browser, key == PRESSED_PAGE_UP); break;
    case PRESSED_HOME: put_cursor(browser, 0); break;
    case PRESSED_END: put_cursor(browser, SIZE_MAX); break;
    case PRESSED_ENTER: show_callers(browser); break;
    case PRESSED_BACK:
        if (browser->trail.count > 0)
            go_to(browser, browser->trail.items[--browser->trail.count]);
        break;
    case 'h': show_holder(browser); break;
    case 's': change_order(browser); break;
    case 'b': toggle_bottom_up(browser); break;
    case 'm':
        monitor_toggle_mine(browser->monitor);
        start_at(browser, browser->place.subject);
        break;
    case 't':
    case '\t':
    case PRESSED_BACK_TAB:
        monitor_change_type(browser->monitor, key == PRESSED_BACK_TAB);
        start_at(browser, browser->place.subject);
        break;
    case ' ': browser->is_frozen = !browser->is_frozen && browser->monitor->profile; break;
    default: break;
    }
    browse_set_page(browser, browser->page);
    return true;
}
