/* The sockets of gmon/live.h. None of them blocks. Failure is a negative error number.
 * Context: the runtime's thread, once its descriptors are its own. */
#ifndef CRT_LIVE_SOCKET_H
#define CRT_LIVE_SOCKET_H

#include "crt/live/ancestry.h"

/* Returns a socket on which readers can reach this process. */
int socket_listen(const struct ancestry *ancestry);

/* Undoes socket_file_remove. Returns the listener to use from now on. */
int socket_renew(int listener, const struct ancestry *ancestry);

/* Returns the next reader that has connected; -EPERM for one that was turned away. */
int socket_accept(int listener);

/* Returns a socket to a reader that can be trusted, and sets its pid; or returns -1. `*spare` is -1
 * at first, and keeps an unused socket for the next call. The caller closes the last. */
int socket_call(int *spare, struct live_identity identity, unsigned slot, pid_t *pid);

/* Moves a descriptor out of the numbers that the thread keeps free for standard error. */
int socket_move_up(long fd);

#endif
