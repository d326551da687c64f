/* The names of functions and source files in DWARF, each worked out once. */
#ifndef TOOL_SYMBOL_DEBUG_NAMES_H
#define TOOL_SYMBOL_DEBUG_NAMES_H

#include "tool/base/keys.h"
#include "tool/symbol/demangle.h"

#include <elfutils/libdw.h>

/* Strings are "" and the line is 0 when they are not known. */
struct source_function {
    const char *name, *system_name;
    const char *file;
    uint32_t line;
    enum language language;
};

/* Empty when zeroed. What the functions return lasts as long as this and the DWARF do. */
struct debug_names {
    struct keys strings, function_keys, file_keys;
    ARRAY(struct source_function) functions;
    ARRAY(const char *) files;
};

/* The function that an entry defines, declares, or is an inlined copy of. */
struct source_function debug_function(struct debug_names *names, Dwarf_Die *entry);

/* Sets `*target` to the entry that an attribute refers to. False if there is none. */
bool debug_reference(Dwarf_Die *entry, unsigned name, Dwarf_Die *target);

/* The full path of a file that libdw named for a unit; "" for NULL. */
const char *debug_path(struct debug_names *names, Dwarf_Die *unit, const char *file);

/* The full path, or the line, in an attribute such as DW_AT_decl_file or DW_AT_decl_line. */
const char *debug_file_attribute(struct debug_names *names, Dwarf_Die *entry, unsigned attribute);
uint32_t debug_line_attribute(Dwarf_Die *entry, unsigned attribute);

void debug_names_free(struct debug_names *names);

#endif
