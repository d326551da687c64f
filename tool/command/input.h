/* A command's PROFILE operands and its --sample option. */
#ifndef TOOL_COMMAND_INPUT_H
#define TOOL_COMMAND_INPUT_H

#include "tool/command/command.h"
#include "tool/model/profile.h"

/* Returns the sum of the files, with names filled in. With no paths it is mcount.pprof, or gmon.out
 * and its libraries' files if those are from a later run. `binaries` are those of OPTION_EXE. Bad
 * input is fatal. */
struct profile *input_load(const words *paths, const words *binaries)
    __attribute__((returns_nonnull));

/* Returns the type called `name`, or the profile's default for NULL. If there is no such type, that
 * is fatal, and the message lists those that there are. */
const struct sample_type *input_type(const struct profile *profile, const char *name)
    __attribute__((returns_nonnull));

/* If the type has no weight or lacks some, says why and what to try. */
void input_explain_empty(const struct profile *profile, const struct sample_type *type);

#endif
