/* The sockets on which new processes connect to us. There is one for the target, and one for each
 * known process, because a daemon that has left the family and calls exec can name only itself. Two
 * more are for processes that cannot name their ancestors. */
#ifndef TOOL_LIVE_LISTENERS_H
#define TOOL_LIVE_LISTENERS_H

#include "tool/live/family.h"

/* In place of a pid. */
enum { LISTENER_OF_EVERYONE = -1, LISTENER_OF_ORPHANS = -2 };

struct listener {
    pid_t pid;
    struct live_identity identity;
    int socket;
};

typedef ARRAY(struct listener) listeners;

/* Does nothing if `pid` has a listener already, or if other readers use all the names for it. */
void listeners_open(listeners *list, pid_t pid, struct live_identity identity);

/* Takes the listener for `pid` off the list, if there is one, so that new processes go on to their
 * next ancestor. The caller accepts the pending connections and closes the socket. */
bool listeners_withdraw(listeners *list, pid_t pid, struct listener *withdrawn);

void listeners_free(listeners *list);

#endif
