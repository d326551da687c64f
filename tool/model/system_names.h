/* The paths and names by which the system's code is known. tool/model/mine.h weighs them up. */
#ifndef TOOL_MODEL_SYSTEM_NAMES_H
#define TOOL_MODEL_SYSTEM_NAMES_H

#include "tool/model/profile.h"

/* A library in the system's folders, or a language's runtime anywhere. Never a program. */
bool system_has_module(const struct module *module);

/* A header or source file of the system, of a compiler, or of a crate from a registry. */
bool system_has_file(const char *path);

/* By its name: what compilers and linkers put into the user's binaries. */
bool system_has_function(const struct function *function);

/* Whether only a module that holds the C library has such a function. */
bool system_is_inside_libc(const char *name);

/* By its name: what else is the system's in such a module. */
bool system_has_static_function(const struct function *function);

#endif
