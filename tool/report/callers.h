/* The view of a function's callers and callees. */
#ifndef TOOL_REPORT_CALLERS_H
#define TOOL_REPORT_CALLERS_H

#include "tool/base/message.h"
#include "tool/report/view.h"

/* Adds for each function of that name, heaviest first: its callers, itself, and its callees. A part
 * of a name will do if it is in only one. With parameters or a place, as callers_label() has them,
 * `name` means one of several namesakes. Fails if there is none. */
bool callers_add(struct view *view, const char *name, struct error *error);

/* The same for one function, by its number. */
void callers_add_function(struct view *view, uint32_t function);

/* Returns, for free(), a function's label among its namesakes, with parameters if it has such
 * rivals and they are known: "pay(int) (shop.cpp:7)". */
char *callers_label(const struct function *function, const char *label)
    __attribute__((returns_nonnull));

#endif
