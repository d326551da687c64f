#include "crt/live/readers.h"

#include "crt/output/output.h"
#include "libmcount/base/sys.h"
#include "libmcount/entry/pause.h"
#include "libmcount/profile/delta.h"
#include "libmcount/profile/pprof_file.h"

#include <sys/socket.h>

struct reader readers[MOST_READERS];

bool readers_exist(void)
{
    for (const struct reader *reader = readers; reader < readers + MOST_READERS; reader++)
        if (reader->has_begun)
            return true;
    return false;
}

/* `context` is a set of readers, with a bit for each. */
static int queue_bytes(void *context, const void *data, size_t size)
{
    for (size_t i = 0; i < MOST_READERS; i++)
        if ((uintptr_t)context >> i & 1)
            reader_queue_more(&readers[i], data, size);
    return 0;
}

/* A message for the readers that have begun, or those of them that await an answer. */
static void queue(enum live_kind kind, const struct snapshot *content)
{
    uintptr_t chosen = 0;
    for (size_t i = 0; i < MOST_READERS; i++) {
        if (readers[i].has_begun && (kind != LIVE_ANSWER || readers[i].wants_answer)) {
            reader_queue(&readers[i], kind);
            chosen |= (uintptr_t)1 << i;
        }
    }
    if (!chosen || !content)
        return;
    static const char no_stamp[GMON_SPARE_BYTES];
    struct pprof_author author = output_author(no_stamp);
    if (pprof_file_write(content, &author, queue_bytes, (void *)chosen) != 0)
        for (size_t i = 0; i < MOST_READERS; i++)
            readers[i].is_lost |= chosen >> i & 1;
}

/* With no memory for the delta, the readers are disconnected. They then report the gap. */
static void queue_delta(const struct snapshot *snapshot, bool closes_spans)
{
    const struct snapshot *delta = delta_since_last(snapshot, closes_spans);
    if (delta)
        queue(LIVE_MORE, delta);
    for (struct reader *reader = readers; !delta && reader < readers + MOST_READERS; reader++)
        reader->is_lost = reader->socket;
}

void readers_before_commit(const struct snapshot *snapshot, bool forgets_losses)
{
    queue_delta(snapshot, true);
    delta_follow_commit(forgets_losses);
}

void readers_report_end(enum live_kind kind)
{
    const struct snapshot *snapshot = snapshot_take(PURPOSE_COPY);
    queue_delta(snapshot, true);
    queue(kind, kind == LIVE_LAST ? delta_levels(snapshot) : NULL);
}

void readers_after_failed_exec(void)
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

void readers_admit(int socket, bool is_invited)
{
    struct reader *reader = readers;
    while (reader < readers + MOST_READERS && reader->socket)
        reader++;
    if (reader == readers + MOST_READERS) {
        struct live_header refusal = {LIVE_FULL, 0};
        SYS(sendto, socket, &refusal, sizeof refusal, MSG_NOSIGNAL, NULL, 0);
        SYS(close, socket);
        return;
    }
    reader_open(reader, socket);
    if (is_invited) {
        begin(reader);
        reader_send(reader); /* now, so that the reader knows of us even if we are killed */
    }
}

void readers_answer(void)
{
    bool is_asked = false;
    for (const struct reader *reader = readers; reader < readers + MOST_READERS; reader++)
        if (!reader->is_lost)
            is_asked |= reader->wants_to_begin || reader->wants_delta || reader->wants_answer;
    if (!is_asked)
        return;
    const struct snapshot *snapshot = snapshot_take(PURPOSE_COPY);
    queue_delta(snapshot, false);
    for (struct reader *reader = readers; reader < readers + MOST_READERS; reader++)
        if (reader->wants_to_begin && !reader->is_lost)
            begin(reader);
    queue(LIVE_ANSWER, delta_levels(snapshot));
    for (struct reader *reader = readers; reader < readers + MOST_READERS; reader++)
        reader->wants_delta = reader->wants_answer = false;
}

void readers_prune(void)
{
    bool has_closed = false;
    for (struct reader *reader = readers; reader < readers + MOST_READERS; reader++) {
        has_closed |= reader->is_lost;
        if (reader->is_lost)
            reader_close(reader);
    }
    if (has_closed && !readers_exist()) {
        pause_set_read(false);
        delta_stop();
    }
}

void readers_after_fork(void)
{
    for (struct reader *reader = readers; reader < readers + MOST_READERS; reader++)
        *reader = (struct reader){0};
    delta_after_fork();
    pause_set_read(false);
}
