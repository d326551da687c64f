/* The live processes of one family, as they come and go. gather.h reads what they send. */
#ifndef TOOL_LIVE_PEERS_H
#define TOOL_LIVE_PEERS_H

#include "gmon/losses.h"
#include "tool/live/channel.h"
#include "tool/live/listeners.h"
#include "tool/live/sockets.h"

#define NS_PER_MS INT64_C(1000000)

/* Each request renews our lease, and limits the data that is lost if a process is killed. This is a
 * little over top's usual interval, so that top needs no extra requests. */
#define REQUEST_INTERVAL_NS (1200 * NS_PER_MS)

struct peer {
    pid_t pid;
    uid_t user;
    struct channel channel; /* the socket is -1 once it is closed */
    char name[sizeof((struct member){0}).name];
    bool is_execing;
    bool has_begun, is_full;
    bool replaces_another;         /* an earlier connection broke off, or was not renewed at exec */
    bool is_late;                  /* found by a scan, after it failed to connect at its start */
    bool is_answer_pending;        /* LIVE_PROFILE is sent, and LIVE_ANSWER has not come */
    bool is_awaited, has_answered; /* at the end of this window */
    int64_t exit_notice_ns;        /* when its latest LIVE_LAST came, or 0 */
};

/* A process that is left out of the profile. */
struct omission {
    pid_t pid;
    enum obstacle obstacle;
    char name[sizeof((struct member){0}).name];
};

struct arrival {
    pid_t pid;
    uid_t user;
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
    ARRAY(struct omission) omissions;
    bool target_was_live;
    pid_t last_gone;
    int64_t last_gone_ns, asked_ns, heard_ns, next_scan_ns;

    bool defers_deltas; /* while set, the processes keep their deltas until the window ends */

    /* The session takes these out. */
    ARRAY(struct arrival) arrivals;
    size_t arrived_bytes;
    ARRAY(struct arrival) final_heaps; /* the memory in use of the last processes to end */
    ARRAY(struct peer_loss) losses;    /* each counts 1 */
    int64_t rejected;                  /* connections from users that we do not trust */
};

/* Nanoseconds by CLOCK_MONOTONIC. */
int64_t peers_now(void);

void peers_open(struct peers *peers, const struct member *target);

/* Disconnects from all processes. The queued messages are kept. */
void peers_close(struct peers *peers);

/* Scans /proc, and connects to new processes of the family. Returns whether there were any. */
bool peers_scan(struct peers *peers);

/* How many processes have begun to record for us. */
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
