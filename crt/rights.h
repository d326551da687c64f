/* Lets a program change its user and group beside the runtime's thread.
 *
 * glibc repeats setuid and its like in every thread, and aborts unless all get the same result. But
 * the capabilities that decide the result belong to one thread, and a program changes only its own.
 * So before each such call our thread takes on the rights of the thread that started it. */
#ifndef CRT_RIGHTS_H
#define CRT_RIGHTS_H

#include <pthread.h>

/* Makes a new thread follow the calling one. Does nothing with musl, or in a process that has no
 * right to change its ids. Context: ordinary, or a fork handler. */
void rights_share_with(pthread_t thread);

/* The thread that is followed is about to end. Context: anywhere. */
void rights_stop_sharing(void);

#endif
