/* Where functions lie, from the index of the unwind data, which stripping leaves in place. */
#ifndef TOOL_SYMBOL_UNWIND_INDEX_H
#define TOOL_SYMBOL_UNWIND_INDEX_H

#include "tool/symbol/binary.h"
#include "tool/symbol/extent.h"

/* Sets `*extent` to that of the function that holds `address`. False if that is not known. */
bool unwind_function_extent(const struct binary *binary, uint64_t address, struct extent *extent);

#endif
