/* The fork handlers. */
#ifndef CRT_FORK_H
#define CRT_FORK_H

/* Context: ordinary. */
void fork_start(void);

/* Starts recording in a child that ran no fork handlers. Context: anywhere. */
void fork_follow_bare(void);

#endif
