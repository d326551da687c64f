/* Keeps a command's result from replacing a file that it is made from. Files are compared by
 * identity, so links and other spellings of a path count. `output` is as for output_open(). */
#ifndef TOOL_COMMAND_OVERWRITE_H
#define TOOL_COMMAND_OVERWRITE_H

#include "tool/command/command.h"
#include "tool/model/profile.h"

/* Is fatal if the output is one of these profiles, of which "-" is standard input. */
void overwrite_refuse_profiles(const char *output, const words *paths);

void overwrite_refuse_program(const char *output, const char *path);

/* Is fatal if the output is one of `binaries`, or a program or library of the profile. */
void overwrite_refuse_binaries(const char *output, const words *binaries,
                               const struct profile *profile);

#endif
