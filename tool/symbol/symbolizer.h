/* Gives names to the addresses of one profile. Each binary is read once and each address is worked
 * out once, however many files and processes have them. */
#ifndef TOOL_SYMBOL_SYMBOLIZER_H
#define TOOL_SYMBOL_SYMBOLIZER_H

#include "tool/model/profile.h"
#include "tool/symbol/binary.h"

struct symbolizer *symbolizer_new(struct profile *profile) __attribute__((returns_nonnull));

/* What it has put in the profile stays. */
void symbolizer_free(struct symbolizer *symbolizer);

/* Takes over a binary that the user has named. It stands in for any module with its build id. The
 * first one also stands in for an executable that has none. */
void symbolizer_offer(struct symbolizer *symbolizer, struct binary *binary);

/* Returns the frames at an address in a module, innermost first; they last as long as the
 * symbolizer. There are none if the binary is missing or is another build. Unless `is_quiet`, the
 * user is warned of that, once. */
struct stack symbolizer_frames(struct symbolizer *symbolizer, uint32_t module, uint64_t address,
                               bool is_quiet);

/* Sets `*start` to the link-time address of the function that holds an address in a module. False
 * if none is known to, as in the padding between two functions. */
bool symbolizer_function_start(struct symbolizer *symbolizer, uint32_t module, uint64_t address,
                               uint64_t *start);

#endif
