/* Makes names and command lines fit, by leaving out what says least. Each function returns a copy,
 * for free(). Those with a `width`, of 3 or more, take printable text and keep to that many
 * columns. */
#ifndef TOOL_BASE_SHORTEN_H
#define TOOL_BASE_SHORTEN_H

#include <stddef.h>

/* "a::b<c<d>>::e<f>" is "a::b<...>::e<...>". */
char *shorten_templates(const char *name) __attribute__((returns_nonnull));

/* "a::b<c<d>>::e<f>" is "e". */
char *shorten_fully(const char *name) __attribute__((returns_nonnull));

/* Drops template arguments, the innermost first, and then scopes, the outermost first. The name
 * itself is cut last. It may stand among other words, as in "  from a::b (c.cpp:7)". */
char *shorten_name(const char *printable, size_t width) __attribute__((returns_nonnull));

/* Drops the options, then the folders of paths, and then cuts the end. */
char *shorten_command(const char *printable, size_t width) __attribute__((returns_nonnull));

#endif
