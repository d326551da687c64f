/* Keeps the command's warnings, so that the HTML report can show them too. */
#ifndef TOOL_EXPORT_WARNINGS_H
#define TOOL_EXPORT_WARNINGS_H

#include "tool/base/keys.h"

/* Call this before reading any profile. */
void warnings_start_keeping(void);

/* The distinct warnings since that call. */
const struct keys *warnings_kept(void) __attribute__((returns_nonnull));

#endif
