/* The live processes of one family, as they come and go, and what they have sent. */
#ifndef TOOL_LIVE_PEERS_H
#define TOOL_LIVE_PEERS_H

#include "gmon/losses.h"
#include "tool/live/channel.h"
#include "tool/live/listeners.h"
#include "tool/live/sockets.h"

#include <signal.h>

#define NS_PER_MS INT64_C(1000000)

struct peer {
    pid_t pid;
    struct channel channel; /* its socket is -1 once it has gone */
    char name[sizeof((struct member){0}).name];
    bool is_execing;
    bool has_begun, is_full;
    bool replaces_another; /* connection, which broke off or was not renewed after exec */
    bool is_late;          /* it did not come to a listener, and we found it by looking */
    bool owes_answer;
    bool is_awaited, has_answered; /* at the end of this window */
    int64_t parting_ns;            /* when it last said that it was about to end, or 0 */
};

struct outsider {
    pid_t pid;
    enum obstacle obstacle;
    char name[sizeof((struct member){0}).name];
};

struct arrival {
    pid_t pid;
    struct message message;
    int64_t time_ns;
};

/* For profile_add_new_loss. */
struct peer_loss {
    enum loss_kind kind;
    char *subject;
    const char *cause;
};

struct peers {
    struct member target;
    struct root root; /* the same process */
    listeners listeners;
    ARRAY(struct peer) list;
    ARRAY(struct outsider) outsiders;
    bool target_was_live;
    pid_t last_gone;
    int64_t last_gone_ns, asked_ns, heard_ns, next_look_ns;

    bool is_sated; /* set it, and changes wait in the processes until the window ends */

    /* The session takes these out. */
    ARRAY(struct arrival) arrivals;
    size_t arrived_bytes;
    ARRAY(struct arrival) remains;  /* the memory in use of those that ended last */
    ARRAY(struct peer_loss) losses; /* each counts 1 */
    int64_t strangers;              /* that connected, and were turned away */
};

/* Nanoseconds by CLOCK_MONOTONIC. */
int64_t peers_now(void);

void peers_open(struct peers *peers, const struct member *target);

/* Lets them all go. What has arrived stays. */
void peers_close(struct peers *peers);

/* Connects to those that are not known yet. Returns whether there were any. */
bool peers_look(struct peers *peers);

/* Waits until something arrives, or a little while, and at most until `until_ns`. Returns -1 if a
 * signal's handler has run, 1 if `descriptor` is ready, or else 0. `mask` is as for ppoll. */
int peers_gather(struct peers *peers, int64_t until_ns, int descriptor, const sigset_t *mask);

/* Asks each for all that it has, and gathers until they have answered or seem not to. */
void peers_end_window(struct peers *peers, bool is_last);

/* Counts the remains among the arrivals, for a window that ends because the processes have. */
void peers_take_remains(struct peers *peers);

/* Those that have begun to record for us. */
size_t peers_attached(const struct peers *peers);

#endif
