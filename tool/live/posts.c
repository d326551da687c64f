#include "tool/live/posts.h"

#include "tool/live/sockets.h"

#include <sys/socket.h>
#include <unistd.h>

static struct post *find(const posts *list, pid_t pid)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].pid == pid)
            return &list->items[i];
    return NULL;
}

bool posts_open(posts *list, const struct member *member)
{
    if (find(list, member->pid))
        return true;
    int listener = sockets_listen(member);
    if (listener >= 0)
        ARRAY_ADD(*list, (struct post){member->pid, listener});
    return listener >= 0;
}

void posts_close(posts *list, pid_t pid, void (*admit)(int listener, void *context), void *context)
{
    struct post *post = find(list, pid);
    if (!post)
        return;
    int listener = post->listener;
    *post = list->items[--list->count];
    shutdown(listener, SHUT_RD); /* later ones go on to the next ancestor */
    admit(listener, context);
    close(listener);
}

void posts_free(posts *list)
{
    for (size_t i = 0; i < list->count; i++)
        close(list->items[i].listener);
    free(list->items);
    *list = (posts){0};
}
