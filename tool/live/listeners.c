#include "tool/live/listeners.h"

#include "tool/live/sockets.h"

#include <unistd.h>

static struct listener *find(const listeners *list, pid_t pid)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].pid == pid)
            return &list->items[i];
    return NULL;
}

/* The first processes of two containers may have one identity. With a listener for each, a new
 * process would come to us twice. */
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

void listeners_close(listeners *list, pid_t pid,
                     void (*admit)(struct listener listener, void *context), void *context)
{
    struct listener *listener = find(list, pid);
    if (!listener)
        return;
    struct listener closing = *listener;
    *listener = list->items[--list->count];
    sockets_withdraw(closing.socket); /* later ones go on to the next ancestor */
    admit(closing, context);
    close(closing.socket);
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
