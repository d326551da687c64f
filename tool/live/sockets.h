/* Finding the sockets of gmon/live.h, and making sure who is at their other ends. None blocks. */
#ifndef TOOL_LIVE_SOCKETS_H
#define TOOL_LIVE_SOCKETS_H

#include "tool/live/family.h"

#include <sys/socket.h>

/* Moves this process to the target's network namespace, where its sockets have their names, or
 * prepares their folder. Failure is fatal. */
void sockets_join(const struct member *target);

/* Returns a socket on which the new descendants of a process will find us, or -1 if all the names
 * for that are taken. */
int sockets_listen(pid_t pid, struct live_identity identity);

/* Refuses new connections. Pending ones can still be accepted. */
void sockets_withdraw(int listener);

/* Returns the next pending connection and sets `*peer`, or returns -1. */
int sockets_accept(int listener, struct ucred *peer);

/* Why a process is left out. */
enum obstacle {
    OBSTACLE_NOT_LIVE,
    OBSTACLE_USER,
    OBSTACLE_FULL,
    OBSTACLE_NAMESPACE,
    OBSTACLE_ORPHAN,
    OBSTACLE_UNTRUSTED,
};

struct finder {
    bool (*is_wanted)(pid_t pid, void *context);
    void (*found)(pid_t pid, int socket, void *context);
    void (*missed)(const struct member *member, enum obstacle obstacle, void *context);
    void *context;
};

/* Connects to the root and its descendants that are live, including those whose parent has
 * ended. */
void sockets_find(struct root root, const struct finder *finder);

#endif
