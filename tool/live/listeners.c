#include "tool/live/listeners.h"

#include "tool/live/sockets.h"

#include <unistd.h>

/* The first processes of two containers may have the same identity. With a listener for each, a new
 * process would connect to us twice. */
void listeners_open(listeners *list, pid_t pid, struct live_identity identity)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct listener *listener = &list->items[i];
        if (listener->pid == pid ||
            (listener->identity.pid == identity.pid && listener->identity.start == identity.start))
            return;
    }
    int listener = sockets_listen(pid, identity);
    if (listener >= 0)
        ARRAY_ADD(*list, (struct listener){pid, identity, listener});
}

bool listeners_withdraw(listeners *list, pid_t pid, struct listener *withdrawn)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].pid == pid) {
            *withdrawn = list->items[i];
            list->items[i] = list->items[--list->count];
            sockets_withdraw(withdrawn->socket);
            return true;
        }
    }
    return false;
}

void listeners_free(listeners *list)
{
    for (size_t i = 0; i < list->count; i++) {
        sockets_withdraw(list->items[i].socket);
        close(list->items[i].socket);
    }
    free(list->items);
    *list = (listeners){0};
}
