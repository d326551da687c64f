#include "crt/live/audience.h"

#include "crt/output/output.h"
#include "libmcount/base/sys.h"
#include "libmcount/entry/pause.h"
#include "libmcount/profile/changes.h"
#include "libmcount/profile/pprof_file.h"

#include <sys/socket.h>

struct reader audience[MOST_READERS];

bool audience_exists(void)
{
    for (const struct reader *reader = audience; reader < audience + MOST_READERS; reader++)
        if (reader->has_begun)
            return true;
    return false;
}

/* `context` is a set of readers, with a bit for each. */
static int queue_bytes(void *context, const void *data, size_t size)
{
    for (size_t i = 0; i < MOST_READERS; i++)
        if ((uintptr_t)context >> i & 1)
            reader_queue_more(&audience[i], data, size);
    return 0;
}

/* A message for the readers that have begun, or those of them that await an answer. */
static void queue(enum live_kind kind, const struct snapshot *content)
{
    uintptr_t chosen = 0;
    for (size_t i = 0; i < MOST_READERS; i++) {
        if (audience[i].has_begun && (kind != LIVE_ANSWER || audience[i].wants_answer)) {
            reader_queue(&audience[i], kind);
            chosen |= (uintptr_t)1 << i;
        }
    }
    if (!chosen || !content)
        return;
    static const char no_stamp[GMON_SPARE_BYTES];
    struct pprof_author author = output_author(no_stamp);
    if (pprof_file_write(content, &author, queue_bytes, (void *)chosen) != 0)
        for (size_t i = 0; i < MOST_READERS; i++)
            audience[i].is_lost |= chosen >> i & 1;
}

/* With no memory for the changes, the readers are let go. They then tell of the gap. */
static void queue_changes(const struct snapshot *snapshot, bool closes_spans)
{
    const struct snapshot *changes = changes_since_last(snapshot, closes_spans);
    if (changes)
        queue(LIVE_MORE, changes);
    for (struct reader *reader = audience; !changes && reader < audience + MOST_READERS; reader++)
        reader->is_lost = reader->socket;
}

void audience_before_commit(const struct snapshot *snapshot, bool forgets_losses)
{
    queue_changes(snapshot, true);
    changes_follow_commit(forgets_losses);
}

void audience_take_leave(enum live_kind kind)
{
    const struct snapshot *snapshot = snapshot_take(PURPOSE_COPY);
    queue_changes(snapshot, true);
    queue(kind, kind == LIVE_LAST ? changes_standing(snapshot) : NULL);
}

void audience_stay(void)
{
    queue(LIVE_BEGUN, NULL);
}

static void begin(struct reader *reader)
{
    reader->has_begun = true;
    reader->wants_to_begin = false;
    pause_set_read(true);
    reader_queue(reader, LIVE_BEGUN);
}

void audience_admit(int socket, bool is_invited)
{
    struct reader *reader = audience;
    while (reader < audience + MOST_READERS && reader->socket)
        reader++;
    if (reader == audience + MOST_READERS) {
        struct live_header refusal = {LIVE_FULL, 0};
        SYS(sendto, socket, &refusal, sizeof refusal, MSG_NOSIGNAL, NULL, 0);
        SYS(close, socket);
        return;
    }
    reader_open(reader, socket);
    if (is_invited) {
        begin(reader);
        reader_send(reader); /* now, so that the reader misses us if we are killed at once */
    }
}

void audience_answer(void)
{
    bool is_asked = false;
    for (const struct reader *reader = audience; reader < audience + MOST_READERS; reader++)
        is_asked |= reader_has_asked(reader) && !reader->is_lost;
    if (!is_asked)
        return;
    const struct snapshot *snapshot = snapshot_take(PURPOSE_COPY);
    queue_changes(snapshot, false);
    for (struct reader *reader = audience; reader < audience + MOST_READERS; reader++)
        if (reader->wants_to_begin && !reader->is_lost)
            begin(reader);
    queue(LIVE_ANSWER, changes_standing(snapshot));
    for (struct reader *reader = audience; reader < audience + MOST_READERS; reader++)
        reader->wants_changes = reader->wants_answer = false;
}

void audience_prune(void)
{
    bool some_left = false;
    for (struct reader *reader = audience; reader < audience + MOST_READERS; reader++) {
        some_left |= reader->is_lost;
        if (reader->is_lost)
            reader_close(reader);
    }
    if (some_left && !audience_exists()) {
        pause_set_read(false);
        changes_stop();
    }
}

void audience_after_fork(void)
{
    for (struct reader *reader = audience; reader < audience + MOST_READERS; reader++)
        *reader = (struct reader){0};
    changes_after_fork();
    pause_set_read(false);
}
