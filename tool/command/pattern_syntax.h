/* Spells a POSIX extended regular expression, with GNU's escapes, as PCRE2 wants it.
 *
 * The result has a callout at its start, in each loop and wherever two ways through it meet. Unless
 * it has back-references, what can follow a callout depends only on the place in the text. */
#ifndef TOOL_COMMAND_PATTERN_SYNTAX_H
#define TOOL_COMMAND_PATTERN_SYNTAX_H

#include "tool/base/message.h"

#include <stdbool.h>

#define PATTERN_CALLOUT "(?C)"
#define PATTERN_TOO_LARGE "too large or too deeply nested; repeat the option with smaller patterns"

/* Returns it for free(), or NULL with the cause. */
char *pattern_translate(const char *posix, bool *has_references, struct error *error);

#endif
