/* Which functions are the user's own, and which the system's: the rule behind --mine. It reads only
 * the profile, so it gives the same answer on every machine. In doubt, code is the user's. */
#ifndef TOOL_MODEL_MINE_H
#define TOOL_MODEL_MINE_H

#include "tool/model/profile.h"

/* Calls show what was built with -pg. A filter, a short window or one side of a comparison may
 * leave none of them, so they are noted beforehand, by name. Empty when zeroed. */
struct mine {
    struct keys functions, modules;
};

/* Adds to what was noted before, of this profile or of another. */
void mine_note_calls(struct mine *mine, const struct profile *profile);

/* Returns, for free(), whether each function is the user's. */
bool *mine_functions(const struct mine *mine, const struct profile *profile)
    __attribute__((returns_nonnull));

/* Returns, for free(), whether each frame is the system's. */
bool *mine_hidden_frames(const struct mine *mine, const struct profile *profile)
    __attribute__((returns_nonnull));

void mine_free(struct mine *mine);

#endif
