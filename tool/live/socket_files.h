/* Sockets that are files, for a kernel that does not tell who a peer is; see gmon/live.h. */
#ifndef TOOL_LIVE_SOCKET_FILES_H
#define TOOL_LIVE_SOCKET_FILES_H

#include "tool/live/family.h"

#include <sys/socket.h>
#include <sys/un.h>

bool socket_files_are_needed(void);

/* It is fatal if LIVE_FOLDER is unsafe. Removes the files that nobody listens on any more. */
void socket_files_prepare(void);

/* Binds a socket that only root and the user of `client` can reach. Call it before listening. */
bool socket_files_bind(int socket, const struct sockaddr_un *address, pid_t client);

/* Does nothing for an abstract socket. */
void socket_files_remove(int socket);

/* Connects if the file can be that of `member`. Returns 0, or an error number. */
int socket_files_connect(int socket, const struct sockaddr_un *address,
                         const struct member *member);

/* Who is at the other end of an accepted socket. */
struct ucred socket_files_caller(int socket);

#endif
