/* Notices that a thread ends, however it was started, so that it leaves no clock behind. */
#ifndef CRT_DEPARTURE_H
#define CRT_DEPARTURE_H

/* Context: ordinary. */
void departures_start(void);

/* The calling thread has been taken in. Context: hook, with signals blocked. */
void departure_expect(void);

void departures_after_fork(void);

#endif
