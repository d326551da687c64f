/* Under `mcount run`, a process writes its profile now and then, in case it is killed. That needs
 * no thread: whenever the process uses CPU time, the sample handler runs and can do the writing. */
#ifndef CRT_CHECKPOINT_H
#define CRT_CHECKPOINT_H

#include <stdbool.h>

/* Context: ordinary, once the recorder has started. */
void checkpoints_start(void);

void checkpoints_after_fork(void);
void checkpoints_after_failed_exec(void);

/* Writes one if it is due. Context: the handler of a sample, on the runtime's stack. */
void checkpoint_after_sample(void);

/* The same for a process that only waits, and so gets no samples. Context: the runtime's thread. */
void checkpoint_after_look(void);

#endif
