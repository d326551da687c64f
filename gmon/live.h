/* What a live process and a reader, such as `mcount top`, agree on. docs/architecture.md has the
 * steps.
 *
 * They talk over a Unix stream socket with an abstract name. Either side may connect, and each
 * checks the other's credentials. For a kernel that does not tell them, see LIVE_FOLDER. */
#ifndef GMON_LIVE_H
#define GMON_LIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

/* What a process is called in every namespace. */
struct live_identity {
    uint32_t pid;   /* as it knows itself */
    uint64_t start; /* by live_start_time */
};

/* `shown` is from /proc/PID/stat, which adds the boot time offset of the caller's time namespace.
 * The result may be 1 too low if that is no whole number of ticks, or lies before the start. */
static inline uint64_t live_start_time(uint64_t shown, uint64_t offset_ns)
{
    const uint64_t tick_ns = 10000000;
    return (shown * tick_ns - offset_ns) / tick_ns;
}

/* A process that started as an orphan knows only that an ancestor was in its process group. */
#define LIVE_ORPHANS_OF(group) ((struct live_identity){(uint32_t)(group), UINT64_MAX})

/* A process listens on this, followed by its pid, a slash, a word that nobody can guess, and a
 * plus. Then come the marks of LIVE_ORPHANS_OF its group, if that applies, and of its nearest
 * ancestors. So a reader knows it after its parent has ended. */
#define LIVE_PROCESS_PREFIX "libmcount/process/"
#define LIVE_MARK_FORMAT "%llx+"
enum { LIVE_MOST_MARKS = 7 };

static inline unsigned long long live_mark(struct live_identity identity)
{
    return (identity.start << 22 ^ identity.pid) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

/* A reader listens on this for its target and each process that it knows, with that one's identity
 * and any free slot. A new process connects to the readers of itself and its ancestors, once to
 * each. Their recording begins at once, as if they had asked.
 *
 * A reader also listens as LIVE_EVERYONE. A process that has found no reader, and whose
 * namespaces may hide its ancestors, connects there, sends LIVE_WAITING and waits a moment. The
 * reader, which can see them, sends LIVE_BEGIN or hangs up.
 *
 * And it listens as LIVE_ORPHANS_OF its target's group. A program that starts as an orphan connects
 * there last, sends LIVE_ORPHAN unless it knows that reader, and hangs up. */
#define LIVE_READER_FORMAT "libmcount/reader/%u.%llu/%u"
#define LIVE_EVERYONE ((struct live_identity){0, 0})
enum { LIVE_READER_SLOTS = 8 };

/* Older gVisor answers SO_PEERCRED with the caller's own credentials, also for a socket that has no
 * peer. There each listening socket is a file in this folder, with hyphens for its name's slashes.
 * Its mode keeps other users from connecting, and its owner tells the one who connects who listens.
 * A reader that is root gives a file to the user of the process that it is for.
 *
 * A reader's pid is the nanoseconds of its files' modification time. A process that calls a reader
 * has an abstract name: LIVE_CALLER_PREFIX, its pid, a slash and any word. */
#define LIVE_FOLDER "/tmp/"
#define LIVE_CALLER_PREFIX "libmcount/caller/"
enum { LIVE_FILE_MODE = 0600 };

/* Whether no user can replace another's file there. */
static inline bool live_folder_is_safe(uint32_t mode)
{
    return (mode & S_ISVTX) || !(mode & (S_IWGRP | S_IWOTH));
}

/* Returns the address's size. A name that is too long is cut. */
static inline socklen_t live_address(struct sockaddr_un *address, const char *name, bool is_file)
{
    *address =
        is_file ? (struct sockaddr_un){AF_UNIX, LIVE_FOLDER} : (struct sockaddr_un){AF_UNIX, ""};
    size_t length = is_file ? sizeof LIVE_FOLDER - 1 : 1;
    for (; *name && length < sizeof address->sun_path - 1; name++)
        address->sun_path[length++] = (char)(is_file && *name == '/' ? '-' : *name);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length);
}

/* A request is one byte. A reader that sends any other, or none for LIVE_LEASE_MS, is let go. */
enum live_request {
    LIVE_BEGIN = 'B', /* start recording for me; once that has begun, it only says that I am here */
    LIVE_DELTA = 'C', /* send what is new */
    LIVE_PROFILE = 'P', /* the same, and then an answer */
};

enum { LIVE_LEASE_MS = 5000 };

/* What the process sends. A reader passes over the kinds that it does not know. */
enum live_kind {
    LIVE_BEGUN = 'B',   /* also after an exec has failed */
    LIVE_MORE = 'M',    /* a profile.proto of what is new since the last one; it may come unasked */
    LIVE_ANSWER = 'A',  /* nothing, or a profile.proto of the memory in use and the open spans */
    LIVE_LAST = 'L',    /* all is sent, as the process is about to end; with the memory in use */
    LIVE_EXEC = 'X',    /* all is sent, as it is about to exec */
    LIVE_FULL = 'F',    /* there is no room for another reader */
    LIVE_WAITING = 'W', /* it has connected, and records only if LIVE_BEGIN comes soon */
    LIVE_ORPHAN = 'O',  /* it may be a descendant, and records nothing; with struct live_orphan */
};

struct live_orphan {
    uint64_t start; /* with `pid`, identifies the orphan: this process or an ancestor */
    uint32_t pid;
    char name[20]; /* its own */
};

/* Comes before each message, in the machine's byte order. */
struct live_header {
    uint32_t kind;
    uint32_t size; /* of what follows */
};

#endif
