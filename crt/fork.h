/* The fork handlers. */
#ifndef CRT_FORK_H
#define CRT_FORK_H

/* `sample_signal` is 0 if there is none. Context: ordinary. */
void fork_start(int sample_signal);

#endif
