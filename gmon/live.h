/* What a live process and a reader, such as `mcount top`, agree on. Either may be of an older
 * release, so none of it may change. docs/architecture.md tells the whole story.
 *
 * They talk over a Unix stream socket with an abstract name. Either side may connect, and each
 * checks the other's credentials. */
#ifndef GMON_LIVE_H
#define GMON_LIVE_H

#include <stdint.h>

/* A process listens on this, followed by its pid, a slash, and a word that nobody can guess. */
#define LIVE_PROCESS_PREFIX "libmcount/process/"

/* A reader listens on this for its target and each process that it knows, with that one's pid and
 * start time (as in its /proc/PID/stat) and any free slot. A new process connects to the readers of
 * itself and its ancestors, once to each. Their recording begins at once, as if they had asked. */
#define LIVE_READER_FORMAT "libmcount/reader/%u.%llu/%u"
enum { LIVE_READER_SLOTS = 8 };

/* A request is one byte. A reader that sends any other, or none for LIVE_LEASE_MS, is let go. */
enum live_request {
    LIVE_BEGIN = 'B', /* start recording for me; once that has begun, it only says that I am here */
    LIVE_CHANGES = 'C', /* send what is new */
    LIVE_PROFILE = 'P', /* the same, and then an answer */
};

enum { LIVE_LEASE_MS = 5000 };

/* What the process sends. A reader passes over the kinds that it does not know. */
enum live_kind {
    LIVE_BEGUN = 'B',  /* also after an exec has failed */
    LIVE_MORE = 'M',   /* a profile.proto of what is new since the last one; it may come unasked */
    LIVE_ANSWER = 'A', /* nothing, or a profile.proto of the memory in use and the open spans */
    LIVE_LAST = 'L',   /* all is sent, as the process is about to end; with the memory in use */
    LIVE_EXEC = 'X',   /* all is sent, as it is about to exec */
    LIVE_FULL = 'F',   /* there is no room for another reader */
};

/* Comes before each message, in the machine's byte order. */
struct live_header {
    uint32_t kind;
    uint32_t size; /* of what follows */
};

#endif
