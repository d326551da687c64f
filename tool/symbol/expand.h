/* The compressed parts of an ELF file. The memory for what is expanded is the binary's. */
#ifndef TOOL_SYMBOL_EXPAND_H
#define TOOL_SYMBOL_EXPAND_H

#include "tool/symbol/binary.h"

/* Expands each compressed section of `elf`, which is the binary's file or one of its debug files.
 * libdw would pass over a section that it cannot expand, and read the others. */
bool expand_sections(struct binary *binary, Elf *elf, struct error *error);

/* Sets `mini_elf`, if the binary has a .gnu_debugdata section. */
bool expand_mini_debug_data(struct binary *binary, struct error *error);

#endif
