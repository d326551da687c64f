/* The sockets of gmon/live.h. None of them blocks. Failure is a negative error number.
 * Context: the runtime's thread, once its descriptors are its own. */
#ifndef CRT_LIVE_SOCKET_H
#define CRT_LIVE_SOCKET_H

#include "crt/live/lineage.h"

/* Returns a socket on which readers can reach this process. */
int socket_listen(const struct lineage *lineage);

/* Returns the next reader that has connected; -EPERM for one that was turned away. */
int socket_accept(int listener);

/* Connects to those who read this process or an ancestor. In a namespace it may wait a moment. */
void socket_find_readers(const struct lineage *lineage, void (*found)(int socket));

/* Moves a descriptor out of the numbers that the thread keeps free for standard error. */
int socket_raise(long fd);

#endif
