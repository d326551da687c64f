/* Lets a program change its user and group beside the runtime's thread.
 *
 * glibc repeats setuid and its like in every thread, and aborts unless all get the same result. But
 * the capabilities that decide the result belong to one thread, so a program that believes itself
 * alone changes only its own. For each such call, our thread takes on the main thread's
 * capabilities. */
#ifndef CRT_CAPABILITIES_H
#define CRT_CAPABILITIES_H

#include <pthread.h>

/* Names the runtime's thread, which has just been started. Does nothing with musl, or in a program
 * that began with no right to change its ids. Context: ordinary, or a fork handler. */
void capabilities_share_with(pthread_t thread);

#endif
