/* How long the process has been stopped, as by SIGSTOP or a debugger. The runtime's thread stops
 * with the others, and notices afterwards that it is late. */
#ifndef LIBMCOUNT_THREAD_STOPS_H
#define LIBMCOUNT_THREAD_STOPS_H

#include <stdint.h>

/* Context of these four: the runtime's own thread. */

/* Until this, the others do nothing. The thread's descriptors must be its own. */
void stops_begin(void);

/* The thread is about to sleep for at most this long; or to do work that waits for nothing. */
void stops_before_sleep(uint64_t ns);
void stops_before_work(void);

/* That sleep or work is over. */
void stops_check(void);

/* The total so far. Right after a long stop it waits for the runtime's
 * thread to notice. Context: anywhere. */
uint64_t stops_total_ns(void);

void stops_after_fork(void);

#endif
