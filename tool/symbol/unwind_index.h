/* Where functions start, from the index of the unwind data, which stripping leaves in place. */
#ifndef TOOL_SYMBOL_UNWIND_INDEX_H
#define TOOL_SYMBOL_UNWIND_INDEX_H

#include "tool/symbol/binary.h"

/* Returns the start of the function that holds `address`, or `address` if that is not known. */
uint64_t unwind_function_start(const struct binary *binary, uint64_t address);

#endif
