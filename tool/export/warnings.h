/* The command's warnings, kept for a report that is read far from the terminal. */
#ifndef TOOL_EXPORT_WARNINGS_H
#define TOOL_EXPORT_WARNINGS_H

#include "tool/base/keys.h"

/* Call this before reading any profile. */
void warnings_start_keeping(void);

/* Each different one since then. */
const struct keys *warnings_kept(void) __attribute__((returns_nonnull));

#endif
