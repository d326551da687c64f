/* A signal does not say whether it was sent to this process alone or to its whole group, in which
 * case the command has it already. The detector is an idle process in the group that nobody has a
 * reason to signal by itself. Linux signals a group's newest members first, so the detector gets a
 * group's signal before we do. */
#ifndef TOOL_RUN_GROUP_SIGNAL_H
#define TOOL_RUN_GROUP_SIGNAL_H

#include <stdbool.h>
#include <sys/types.h>

struct group_signal {
    pid_t pid;
    int socket;
};

/* Call it with the signals blocked. `command` is the end of main's arguments. Failure is fatal. */
struct group_signal group_signal_start(char *const *command);

/* Whether the detector has got the signal since it was last asked. */
bool group_signal_saw(const struct group_signal *detector, int number);

void group_signal_end(const struct group_signal *detector);

#endif
