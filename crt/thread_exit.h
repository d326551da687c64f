/* Notices that a thread ends, however it was started, so that it leaves no clock behind. */
#ifndef CRT_THREAD_EXIT_H
#define CRT_THREAD_EXIT_H

#include <pthread.h>

/* Context: ordinary. */
void thread_exit_init(void);

/* Arranges to be told when the calling thread ends. Context: hook, with signals blocked. */
void thread_exit_register(void);

void thread_exit_after_fork(void);

/* pthread_key_create, but it leaves the first keys to the program. Some programs read or delete
 * key 0 before they have made it. Context: ordinary. */
int thread_exit_make_key(pthread_key_t *made, void (*destructor)(void *));

#endif
