#include "tool/live/session.h"

#include "tool/base/text.h"
#include "tool/live/gather.h"
#include "tool/load/loader.h"
#include "tool/model/build.h"

#include <limits.h>
#include <sys/resource.h>

/* How long we wait for a new program and a forked child to become live, and how often we check. */
#define STARTING_NS (2000 * NS_PER_MS)
#define FORKING_NS (500 * NS_PER_MS)
#define POLL_INTERVAL_NS (50 * NS_PER_MS)

#define FIRST_ANSWER_NS (5000 * NS_PER_MS)

/* Looking up names may take seconds, during which no lease is renewed. So messages are loaded only
 * at the window's end, unless this many bytes are queued. */
enum { MOST_BYTES_KEPT = 32 << 20 };

struct session {
    struct peers peers;
    char *command;
    struct profile *profile;
    struct loader *loader;
    size_t loaded;          /* how many of the arrivals are in the profile */
    bool is_profile_in_use; /* the caller may still be reading the previous window */
    int64_t start_ns;       /* of this window */
};

static const char *const obstacle_causes[] = {
    [OBSTACLE_USER] = "of another user (only its own user and root are answered)",
    [OBSTACLE_FULL] = "with too many readers (end some mcount top or mcount record)",
    [OBSTACLE_NAMESPACE] = "in another network namespace (name one of them to see it)",
    [OBSTACLE_ORPHAN] = ("orphaned in its process group, perhaps descendants (name one to see it, "
                         "or name an 'mcount run --live' that starts the whole family)"),
    [OBSTACLE_UNTRUSTED] = "of another user (not shown to be descendants)",
    [OBSTACLE_NOT_LIVE] = "made by clone or _Fork (such a child is not live until it calls exec)",
};

int64_t session_now(void)
{
    return peers_now();
}

static struct member find_target(const char *typed)
{
    char *rest;
    long pid = strtol(typed, &rest, 10);
    if (pid < 1 || pid > INT_MAX || !text_is_word(rest, ""))
        fatal("'%s' is no process id; 'pgrep NAME' gives those of a program", typed);
    if (!family_has_our_pids())
        fatal("/proc is missing, or is that of another pid namespace; mount this one's, as "
              "'unshare --mount-proc' does, or run mcount outside");
    struct member target;
    if (!family_read((pid_t)pid, &target))
        fatal("there is no process %ld", pid);
    if (target.has_ended)
        fatal("process %d (%s) has ended", target.pid, target.name);
    return target;
}

static _Noreturn void explain_silence(const struct peers *peers)
{
    struct member target;
    if (!family_read(peers->target.pid, &target) || target.has_ended)
        fatal("process %d (%s) has ended", peers->target.pid, peers->target.name);
    if (peers->list.count > 0)
        fatal("process %d (%s) does not answer; it may be stopped", peers->list.items[0].pid,
              peers->list.items[0].name);
    for (size_t i = 0; i < peers->omissions.count; i++) {
        struct omission one = peers->omissions.items[i];
        if (one.obstacle == OBSTACLE_USER)
            fatal("process %d belongs to another user; only its own user and root are answered",
                  one.pid);
        if (one.obstacle == OBSTACLE_FULL)
            fatal("process %d has too many readers; end some mcount top or mcount record", one.pid);
        if (one.obstacle == OBSTACLE_NAMESPACE)
            fatal("process %d is live in another network namespace; name it in place of %d",
                  one.pid, target.pid);
        if (one.obstacle == OBSTACLE_UNTRUSTED)
            fatal("process %d has left the family and belongs to another user; name it in place "
                  "of %d",
                  one.pid, target.pid);
    }
    fatal("process %d (%s) is not live: start it with MCOUNT_LIVE=on if it is linked with "
          "-lmcount, or else with 'mcount run --live'",
          target.pid, target.name);
}

static bool some_are_out_of_reach(const struct peers *peers)
{
    for (size_t i = 0; i < peers->omissions.count; i++)
        if (peers->omissions.items[i].obstacle != OBSTACLE_ORPHAN)
            return true;
    return false;
}

/* A process may fork before it has begun to record, so we scan until no new process turns up. */
static void attach(struct peers *peers)
{
    enum { MOST_SCANS = 3 };
    int64_t start_ns = peers_now();
    int64_t timeout_ns = family_age_seconds(peers->target.pid) < 6 ? STARTING_NS : 0;
    peers_scan(peers);
    for (int scans = 1;;) {
        int64_t waited_ns = peers_now() - start_ns;
        bool some_are_silent = peers_attached(peers) < peers->list.count;
        bool none_is_there = peers->list.count == 0 && !some_are_out_of_reach(peers) &&
                             peers->arrivals.count == 0 && family_is_running(peers->target.pid);
        if ((some_are_silent && waited_ns < FIRST_ANSWER_NS) ||
            (none_is_there && waited_ns < timeout_ns))
            gather_poll(peers, peers_now() + POLL_INTERVAL_NS, -1, NULL);
        else if (scans++ == MOST_SCANS || !peers_scan(peers))
            break;
    }
    if (peers_attached(peers) == 0 && peers->arrivals.count == 0) {
        listeners_free(&peers->listeners);
        explain_silence(peers);
    }
}

static void open_binary(const char *way, const char *path, void *binaries)
{
    binaries_open_as(binaries, way, path);
}

/* They are opened now, since they may be replaced before their names are needed. A few processes
 * are enough, since workers mostly have their parent's binaries. */
static void open_binaries(const struct session *session)
{
    enum { MOST_PROCESSES = 4 };
    for (size_t i = 0; i < session->peers.list.count && i < MOST_PROCESSES; i++)
        family_find_binaries(session->peers.list.items[i].pid, open_binary,
                             loader_binaries(session->loader));
}

struct session *session_open(const char *pid, const char *const *binaries, size_t binary_count)
{
    struct member target = find_target(pid);
    struct session *session = allocate(1, sizeof *session);
    session->profile = profile_new();
    session->loader = loader_new(session->profile);
    struct error error;
    for (size_t i = 0; i < binary_count; i++)
        if (!loader_use_binary(session->loader, binaries[i], &error))
            fatal("%s: %s", binaries[i], error.cause);

    struct rlimit descriptors = {0}; /* we need one for each process */
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);

    peers_open(&session->peers, &target);
    attach(&session->peers);
    session->start_ns = peers_now();
    session->command = family_command(&target);
    open_binaries(session);
    return session;
}

static void load_next(struct session *session)
{
    struct arrival *arrival = &session->peers.arrivals.items[session->loaded++];
    struct error error;
    if (!loader_add_pprof(
            session->loader, arrival->message.data, arrival->message.header.size,
            (struct producer){arrival->user, arrival->pid, family_start_ns(arrival->pid)},
            &error)) {
        char *pid = format_string("%d", arrival->pid);
        profile_add_new_loss(session->profile, LOSS_MESSAGE, 1, pid, error.cause);
        free(pid);
    }
    free(arrival->message.data);
    session->peers.arrived_bytes -= arrival->message.header.size;
    if (session->loaded == session->peers.arrivals.count)
        session->loaded = session->peers.arrivals.count = 0;
}

void session_close(struct session *session)
{
    struct peers *peers = &session->peers;
    peers_close(peers);
    for (size_t i = session->loaded; i < peers->arrivals.count; i++)
        free(peers->arrivals.items[i].message.data);
    for (size_t i = 0; i < peers->final_heaps.count; i++)
        free(peers->final_heaps.items[i].message.data);
    for (size_t i = 0; i < peers->losses.count; i++)
        free(peers->losses.items[i].subject);
    free(peers->arrivals.items);
    free(peers->final_heaps.items);
    free(peers->losses.items);
    free(peers->omissions.items);
    free(peers->list.items);
    loader_free(session->loader);
    profile_free(session->profile);
    free(session->command);
    free(session);
}

/* The last process to hang up may be in exec, or have left a child that is still starting. A target
 * that was never live itself may start another program at any time. */
static bool has_ended(const struct peers *peers)
{
    int64_t ns = peers_now() - peers->last_gone_ns;
    if (peers->list.count > 0 || ns < FORKING_NS)
        return false;
    if (family_is_running(peers->target.pid))
        return peers->target_was_live && ns > STARTING_NS;
    return ns > STARTING_NS || !family_is_running(peers->last_gone);
}

enum session_event session_wait(struct session *session, int64_t until_ns, int descriptor,
                                const sigset_t *mask)
{
    struct peers *peers = &session->peers;
    for (;;) {
        bool is_over = has_ended(peers); /* unless the poll accepts a new process */
        peers->defers_deltas = session->is_profile_in_use; /* deltas cannot be loaded yet */
        bool must_load = !session->is_profile_in_use && peers->arrived_bytes > MOST_BYTES_KEPT;
        int64_t end_ns = is_over || must_load ? 0
                         : peers->list.count  ? until_ns
                                              : peers_now() + POLL_INTERVAL_NS;
        int event = gather_poll(peers, end_ns < until_ns ? end_ns : until_ns, descriptor, mask);
        if (event != 0)
            return event < 0 ? SESSION_SIGNAL : SESSION_INPUT;
        if (is_over && peers->list.count == 0)
            return SESSION_END;
        if (peers_now() >= until_ns)
            return SESSION_TIME;
        if (must_load)
            load_next(session);
    }
}

static void add_losses(struct peers *peers, struct profile *profile)
{
    for (size_t i = 0; i < peers->losses.count; i++) {
        const struct peer_loss *loss = &peers->losses.items[i];
        profile_add_new_loss(profile, loss->kind, 1, loss->subject, loss->cause);
        free(peers->losses.items[i].subject);
    }
    peers->losses.count = 0;
    if (peers->rejected > 0)
        profile_add_new_loss(profile, LOSS_UNNAMED_PROCESS, peers->rejected, "of another user",
                             "not shown to be descendants");
    peers->rejected = 0;
    size_t kept = 0;
    for (size_t i = 0; i < peers->omissions.count; i++) {
        struct omission omission = peers->omissions.items[i];
        profile_add_new_loss(profile, LOSS_PROCESS, 1, omission.name,
                             obstacle_causes[omission.obstacle]);
        if (family_is_running(omission.pid))
            peers->omissions.items[kept++] = omission;
    }
    peers->omissions.count = kept;
}

struct profile *session_end_window(struct session *session, bool is_last)
{
    struct peers *peers = &session->peers;
    struct profile *profile = session->profile;
    int64_t end_ns = has_ended(peers) ? peers->last_gone_ns : peers_now();
    gather_end_window(peers, is_last);
    if (is_last && peers->list.count == 0)
        gather_take_final_heaps(peers);
    if (is_last)
        peers_close(peers);
    if (session->is_profile_in_use)
        profile_clear(profile);
    session->is_profile_in_use = true;
    while (peers->arrivals.count > 0)
        load_next(session);
    progress_end();
    add_losses(peers, profile);
    profile_clip_spans(profile);

    /* The processes' own clocks are more exact, unless none of them was there all the time. */
    int64_t ns = end_ns > session->start_ns ? end_ns - session->start_ns : 1;
    if (llabs(profile->duration_ns - ns) > ns / 4 || profile->duration_ns == 0)
        profile->duration_ns = ns;
    session->start_ns = end_ns;
    return profile;
}

int session_pid(const struct session *session)
{
    return session->peers.target.pid;
}

const char *session_command(const struct session *session)
{
    return session->command;
}

size_t session_process_count(const struct session *session)
{
    return peers_attached(&session->peers);
}
