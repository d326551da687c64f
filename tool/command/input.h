/* A command's PROFILE operands and its --sample option. */
#ifndef TOOL_COMMAND_INPUT_H
#define TOOL_COMMAND_INPUT_H

#include "tool/annotate/source_text.h"
#include "tool/command/command.h"
#include "tool/load/loader.h"

/* Returns the sum of the files, with names filled in. With no paths it is mcount.pprof, or gmon.out
 * and its libraries' files if those are from a later run. `binaries` are those of OPTION_EXE. Bad
 * input is fatal. */
struct profile *input_load(const words *paths, const words *binaries)
    __attribute__((returns_nonnull));

/* The same for a command that goes on using the binaries. Both are new. */
void input_load_into(struct profile *profile, struct loader *loader, const words *paths,
                     const words *binaries);

#define OPTION_SOURCE(list)                                                       \
    {                                                                             \
        "source", 0, "FOLDER", "where the source files are now", .values = (list) \
    }

/* Returns the same list. One that is no folder is fatal. */
source_folders input_source_folders(const words *folders);

/* Returns the type called `name`, or the profile's default for NULL. If there is no such type, that
 * is fatal, and the message lists those that there are. */
const struct sample_type *input_type(const struct profile *profile, const char *name)
    __attribute__((returns_nonnull));

/* If the type has no weight or lacks some, says why and what to try. */
void input_explain_empty(const struct profile *profile, const struct sample_type *type);

#endif
