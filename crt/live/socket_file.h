/* Sockets that are files, for a kernel that does not tell who a peer is; see gmon/live.h. Failure
 * is a negative error number. Context: the runtime's thread. */
#ifndef CRT_LIVE_SOCKET_FILE_H
#define CRT_LIVE_SOCKET_FILE_H

#include <sys/socket.h>
#include <sys/un.h>

/* Binds this process's socket, and closes it to other users. Call it before listening. */
int socket_file_bind(int socket, const struct sockaddr_un *address);

/* Removes that file, if there is one. Context: anywhere, under the snapshot lock. */
void socket_file_remove(void);

/* Connects to a reader, and tells who that is. */
int socket_file_connect(int socket, const struct sockaddr_un *address, struct ucred *reader);

#endif
