/* Pairs the functions of two profiles, one with one. Files, lines, parameters and the names of
 * modules all change from one version to the next, so only the stem or the symbol has to agree. The
 * rest decides among functions that share it. */
#ifndef TOOL_REPORT_PAIRING_H
#define TOOL_REPORT_PAIRING_H

#include "tool/report/originals.h"

enum side { OLD, NEW, SIDES };

/* `list` has OLD's `old_count` and then NEW's. Returns, for free(), the place in it of each one's
 * partner, or its own place if it has none. */
uint32_t *pairing_find(const originals *list, size_t old_count) __attribute__((returns_nonnull));

#endif
