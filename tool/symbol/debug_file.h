/* Finds and opens a binary's debug data. What is there and cannot be read gets a message. */
#ifndef TOOL_SYMBOL_DEBUG_FILE_H
#define TOOL_SYMBOL_DEBUG_FILE_H

#include "tool/symbol/binary.h"

/* Looks in the binary, in `debug_path` if that is not NULL, and in other files by build id and by
 * debuglink. Last it asks debuginfod, if that is wanted. Call it once. */
void debug_file_read(struct binary *binary, const char *debug_path);

/* Says why the entries of a unit that was built with -gsplit-dwarf were not found. */
void debug_file_explain_split(const struct binary *binary, Dwarf_Die *skeleton);

#endif
