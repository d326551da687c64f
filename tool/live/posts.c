#include "tool/live/posts.h"

#include "tool/live/sockets.h"

#include <unistd.h>

static struct post *find(const posts *list, pid_t pid)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].pid == pid)
            return &list->items[i];
    return NULL;
}

/* The first processes of two containers may have one identity. With a post for each, a new process
 * would come to us twice. */
void posts_open(posts *list, pid_t pid, struct live_identity identity)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct post *post = &list->items[i];
        if (post->pid == pid ||
            (post->identity.pid == identity.pid && post->identity.start == identity.start))
            return;
    }
    int listener = sockets_listen(pid, identity);
    if (listener >= 0)
        ARRAY_ADD(*list, (struct post){pid, identity, listener});
}

void posts_close(posts *list, pid_t pid, void (*admit)(struct post post, void *context),
                 void *context)
{
    struct post *post = find(list, pid);
    if (!post)
        return;
    struct post closing = *post;
    *post = list->items[--list->count];
    sockets_withdraw(closing.listener); /* later ones go on to the next ancestor */
    admit(closing, context);
    close(closing.listener);
}

void posts_free(posts *list)
{
    for (size_t i = 0; i < list->count; i++) {
        sockets_withdraw(list->items[i].listener);
        close(list->items[i].listener);
    }
    free(list->items);
    *list = (posts){0};
}
