/* Sockets that are files, for a kernel that does not tell who a peer is; see gmon/live.h. */
#ifndef TOOL_LIVE_SOCKET_FILES_H
#define TOOL_LIVE_SOCKET_FILES_H

#include "tool/live/family.h"

#include <sys/socket.h>
#include <sys/un.h>

bool socket_files_are_needed(void);

/* Ends the command if their folder is unsafe. Removes those that nobody listens on any more. */
void socket_files_prepare(void);

/* Binds a socket that only root and the process `guest` can reach. Call it before listening. */
bool socket_files_bind(int socket, const struct sockaddr_un *address, pid_t guest);

/* Does nothing for an abstract socket. */
void socket_files_remove(int socket);

/* Connects if the file can be that of `member`. Returns 0, or an error number. */
int socket_files_connect(int socket, const struct sockaddr_un *address,
                         const struct member *member);

/* Who is at the other end of an accepted socket. */
struct ucred socket_files_caller(int socket);

#endif
