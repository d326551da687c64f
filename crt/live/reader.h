/* One reader's connection: what it has asked for, and what is still to be sent to it.
 * Context: under the snapshot lock. Only the runtime's thread can use the socket, so other threads
 * may only queue messages. */
#ifndef CRT_LIVE_READER_H
#define CRT_LIVE_READER_H

#include "gmon/live.h"

#include <stdbool.h>
#include <stddef.h>

/* An unused entry is all zero. */
struct reader {
    int socket;
    bool has_begun;
    bool is_lost; /* it is to be disconnected */
    bool wants_to_begin, wants_delta, wants_answer;
    uint64_t lease_end_ns; /* by CLOCK_MONOTONIC */

    char *queue;
    size_t capacity, length, sent;
    size_t message_start; /* in the queue, of the last one */
};

void reader_open(struct reader *reader, int socket);
void reader_close(struct reader *reader);

/* The first starts a message in the queue, and the second adds to it. A reader that is far behind
 * is marked as lost instead. */
void reader_queue(struct reader *reader, enum live_kind kind);
void reader_queue_more(struct reader *reader, const void *data, size_t size);

static inline bool reader_is_behind(const struct reader *reader)
{
    return reader->sent < reader->length && !reader->is_lost;
}

/* Each does what it can without waiting. */
void reader_receive(struct reader *reader);
void reader_send(struct reader *reader);

#endif
