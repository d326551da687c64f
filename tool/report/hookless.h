/* A library that has no hook and got no sample leaves no trace in a profile. Only the files on disk
 * can tell it from one that is no longer used. */
#ifndef TOOL_REPORT_HOOKLESS_H
#define TOOL_REPORT_HOOKLESS_H

#include "tool/model/profile.h"

/* Whether two modules' file names are the same but for a library's version. */
bool hookless_is_version_of(const char *a, const char *b);

/* Finds the file that took the place of `earlier` in the profile's run. Adds to `symbols` its
 * global functions that lack the hook. It adds none if there is no such file, or it has changed
 * since. */
void hookless_add(struct keys *symbols, const struct profile *profile,
                  const struct module *earlier);

#endif
