/* POSIX extended regular expressions over bytes, matched in bounded time and memory. */
#ifndef TOOL_COMMAND_PATTERN_H
#define TOOL_COMMAND_PATTERN_H

#include "tool/base/message.h"

#include <stdbool.h>
#include <stddef.h>

/* What patterns share: memory to work in, and one second of CPU time. */
struct matcher *matcher_new(void) __attribute__((returns_nonnull));
void matcher_free(struct matcher *matcher);

/* Call it before a loop over `count` things. The time since the last match is not charged to the
 * time limit, and the limit grows by what the loop itself costs. */
void matcher_resume(struct matcher *matcher, size_t count);

/* Call it once for each text, however many patterns it is matched against. The time limit grows
 * with the texts' length, so that an ordinary pattern works on a profile of any size. */
void matcher_allow_for(struct matcher *matcher, const char *text);

/* Returns NULL with the cause if it is not valid, or too large. */
struct pattern *pattern_new(struct matcher *matcher, const char *text, struct error *error);
void pattern_free(struct pattern *pattern);

/* Sets `*is_found`. Returns false with the cause if the matcher's time or memory is used up. */
bool pattern_find(struct pattern *pattern, const char *text, bool as_whole, bool *is_found,
                  struct error *error);

#endif
