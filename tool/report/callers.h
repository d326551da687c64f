/* The view of a function's callers and callees. */
#ifndef TOOL_REPORT_CALLERS_H
#define TOOL_REPORT_CALLERS_H

#include "tool/base/message.h"
#include "tool/report/view.h"

/* Adds for each function of that name, heaviest first: its callers, itself, and its callees. A part
 * of a name will do if only one name has it. `name` may have parameters or a place, as
 * callers_display_name() gives them, to choose among namesakes. Fails if there is none. */
bool callers_add(struct view *view, const char *name, struct error *error);

/* The same for one function, by its number. */
void callers_add_function(struct view *view, uint32_t function);

/* Returns, for free(), a display name from namesakes.h. If it has a place to tell the function from
 * its namesakes, the C++ parameters are added too: "pay(int) (shop.cpp:7)". */
char *callers_display_name(const struct function *function, const char *display_name)
    __attribute__((returns_nonnull));

#endif
