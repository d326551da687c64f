/* The title of an export, and where each function comes from, which decides its colour. */
#ifndef TOOL_EXPORT_ORIGIN_H
#define TOOL_EXPORT_ORIGIN_H

#include "tool/model/profile.h"

enum origin { ORIGIN_OTHER, ORIGIN_PROGRAM, ORIGIN_LIBRARY, ORIGIN_LABEL, ORIGIN_COUNT };

/* Returns each function's origin, for free(). A program is any file that a process ran. */
enum origin *origin_of_functions(const struct profile *profile) __attribute__((returns_nonnull));

/* The executable's file name, or else a general word. */
const char *origin_title(const struct profile *profile) __attribute__((returns_nonnull));

#endif
