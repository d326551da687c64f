/* Notices that a thread ends, however it was started, so that it leaves no clock behind. */
#ifndef CRT_DEPARTURE_H
#define CRT_DEPARTURE_H

#include <pthread.h>

/* Context: ordinary. */
void departures_start(void);

/* The calling thread has been taken in. Context: hook, with signals blocked. */
void departure_expect(void);

void departures_after_fork(void);

/* pthread_key_create, but it leaves the first keys to the program. Some programs read or delete
 * key 0 before they have made it. Context: ordinary. */
int departure_make_key(pthread_key_t *made, void (*destructor)(void *));

#endif
