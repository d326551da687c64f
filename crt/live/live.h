/* MCOUNT_LIVE: answers `mcount top` and `mcount record`, as gmon/live.h lays down. The sockets are
 * in the runtime's thread's own table of descriptors, where the program can neither see nor close
 * them. Without the setting, all of this does nothing. */
#ifndef CRT_LIVE_LIVE_H
#define CRT_LIVE_LIVE_H

#include <stdbool.h>
#include <stdint.h>

/* Context: ordinary, once the recorder has started. */
void live_start(bool is_wanted);

bool live_is_on(void);

/* In a forked child, before it has a thread of ours. */
void live_after_fork(void);

/* Context of these three: the runtime's thread, once its descriptors are its own. */

/* Returns 0, or a negative error number. */
int live_open(void);

/* Waits until there is something to do, or for `most_ns`, and does it. */
void live_serve(uint64_t most_ns);

/* Sends the readers the remaining data, and disconnects them. */
void live_close(void);

/* Context of the rest: anywhere. */

/* Makes live_serve return. False if that cannot be done. */
bool live_wake(void);

enum live_end { LIVE_END_CERTAIN, LIVE_END_POSSIBLE, LIVE_END_EXEC };

/* The program is about to end. Under the snapshot lock, live_report_end queues the remaining data.
 * Then, without the lock, live_await_sending waits a moment for it to be sent. */
void live_report_end(enum live_end end);
void live_await_sending(void);

void live_after_failed_exec(void);

#endif
