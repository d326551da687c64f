/* The live processes of one family, as they come and go. gather.h reads what they send. */
#ifndef TOOL_LIVE_PEERS_H
#define TOOL_LIVE_PEERS_H

#include "gmon/losses.h"
#include "tool/live/channel.h"
#include "tool/live/listeners.h"
#include "tool/live/sockets.h"

#define NS_PER_MS INT64_C(1000000)

/* Asking keeps the lease, and limits what a process takes with it if it is killed. This is a little
 * over top's usual interval, so that top need not ask in between. */
#define ASKING_NS (1200 * NS_PER_MS)

/* For an answer, and from a process's last message to its end. */
#define PATIENCE_NS (3000 * NS_PER_MS)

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

/* Those that have begun to record for us. */
size_t peers_attached(const struct peers *peers);

/* The rest is for gather.c. */
void peers_add_loss(struct peers *peers, enum loss_kind kind, const char *subject,
                    const char *cause);
void peers_accept(struct peers *peers, struct listener listener);
bool peers_accept_all(struct peers *peers);
void peers_scan_for_late(struct peers *peers);
void peers_update_listeners(struct peers *peers);
void peer_ask_for_answer(struct peer *peer);
void peers_handle_begun(struct peers *peers, struct peer *peer);
void peers_handle_orphan(struct peers *peers, struct peer *peer, struct message message);
void peers_handle_hang_up(struct peers *peers, size_t number);

#endif
