/* Where functions start, from the index of the unwind data, which stripping leaves in place. */
#ifndef TOOL_SYMBOL_UNWIND_INDEX_H
#define TOOL_SYMBOL_UNWIND_INDEX_H

#include "tool/symbol/binary.h"

/* Sets `*start` to that of the function that holds `address`. False if that is not known. */
bool unwind_function_start(const struct binary *binary, uint64_t address, uint64_t *start);

#endif
