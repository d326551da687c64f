/* Where new processes find us. There is a listener for the target, and one for each process that we
 * know: a daemon that has left the family and calls exec knows no other ancestor. Two more
 * are for processes that cannot name their ancestors. */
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

/* Does nothing if it has one, or if other readers have all the names for it. */
void listeners_open(listeners *list, pid_t pid, struct live_identity identity);

/* Takes the listener for `pid` off the list, if there is one, so that new processes go on to their
 * next ancestor. The caller accepts the pending connections and closes the socket. */
bool listeners_withdraw(listeners *list, pid_t pid, struct listener *withdrawn);

void listeners_free(listeners *list);

#endif
