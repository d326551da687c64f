/* Where new processes find us. There is a post for the target, and one for each process that we
 * know: a daemon that has left the family and calls exec knows no other ancestor. Two more
 * are for processes that cannot name their ancestors. */
#ifndef TOOL_LIVE_POSTS_H
#define TOOL_LIVE_POSTS_H

#include "tool/live/family.h"

/* In place of a pid. */
enum { POST_OF_EVERYONE = -1, POST_OF_ORPHANS = -2 };

struct post {
    pid_t pid;
    struct live_identity identity;
    int listener;
};

typedef ARRAY(struct post) posts;

/* Does nothing if it has one, or if other readers have all the names for it. */
void posts_open(posts *list, pid_t pid, struct live_identity identity);

/* `admit` gets the post first, for those who have already connected. */
void posts_close(posts *list, pid_t pid, void (*admit)(struct post post, void *context),
                 void *context);

void posts_free(posts *list);

#endif
