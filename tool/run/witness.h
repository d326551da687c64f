/* A signal does not say whether it was sent to this process alone or to its whole group, in which
 * case the command has it already. The witness is an idle process in the group that nobody has a
 * reason to signal by itself. Linux signals a group's newest members first, so it has its copy by
 * the time that we have ours. */
#ifndef TOOL_RUN_WITNESS_H
#define TOOL_RUN_WITNESS_H

#include <stdbool.h>
#include <sys/types.h>

struct witness {
    pid_t pid;
    int socket;
};

/* Call it with the signals blocked. `command` is the end of main's arguments. Failure is fatal. */
struct witness witness_start(char *const *command);

/* Whether the witness has got the signal since it was last asked. */
bool witness_saw(const struct witness *witness, int number);

void witness_end(const struct witness *witness);

#endif
