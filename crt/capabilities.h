/* Lets a program change its user and group while the runtime's thread exists.
 *
 * glibc repeats setuid and its like in every thread, and aborts unless all get the same result. But
 * capabilities, which decide the result, are per thread, and a program that believes it has one
 * thread changes only its own. So for each such call, our thread copies the main thread's. */
#ifndef CRT_CAPABILITIES_H
#define CRT_CAPABILITIES_H

#include <pthread.h>

/* `thread` is the runtime's, and has just been started. Does nothing with musl, or in a program
 * that began without CAP_SETUID and CAP_SETGID. Context: ordinary, or a fork handler. */
void capabilities_share_with(pthread_t thread);

#endif
