#include "crt/live/reader.h"

#include "libmcount/base/pages.h"
#include "libmcount/base/sys.h"

#include <sys/socket.h>

enum { FIRST_CAPACITY = 64 << 10, MOST_BYTES_BEHIND = 8 << 20 };

/* A new process connects to a reader that may have stalled, so the first lease is short. */
#define FIRST_LEASE_NS (2 * NS_PER_SECOND)

void reader_open(struct reader *reader, int socket)
{
    *reader = (struct reader){.socket = socket,
                              .lease_end_ns = sys_clock_ns(CLOCK_MONOTONIC) + FIRST_LEASE_NS};
}

void reader_close(struct reader *reader)
{
    SYS(close, reader->socket);
    pages_put(reader->queue, reader->capacity);
    *reader = (struct reader){0};
}

static void renew_lease(struct reader *reader)
{
    reader->lease_end_ns = sys_clock_ns(CLOCK_MONOTONIC) + LIVE_LEASE_MS * NS_PER_MS;
}

static void append(struct reader *reader, const void *data, size_t size)
{
    while (!reader->is_lost && reader->capacity - reader->length < size) {
        size_t capacity = reader->queue ? 2 * reader->capacity : FIRST_CAPACITY;
        char *queue = reader->queue ? pages_grow(reader->queue, reader->capacity, capacity)
                                    : pages_get(capacity);
        reader->is_lost = !queue;
        reader->queue = queue ? queue : reader->queue;
        reader->capacity = queue ? capacity : reader->capacity;
    }
    if (reader->is_lost)
        return;
    __builtin_memcpy(reader->queue + reader->length, data, size);
    reader->length += size;
}

void reader_queue(struct reader *reader, enum live_kind kind)
{
    reader->is_lost |= kind == LIVE_MORE && reader->length > MOST_BYTES_BEHIND;
    reader->message_start = reader->length;
    append(reader, &(struct live_header){kind, 0}, sizeof(struct live_header));
}

void reader_queue_more(struct reader *reader, const void *data, size_t size)
{
    append(reader, data, size);
    if (reader->is_lost)
        return;
    uint32_t total =
        (uint32_t)(reader->length - reader->message_start - sizeof(struct live_header));
    __builtin_memcpy(reader->queue + reader->message_start + offsetof(struct live_header, size),
                     &total, sizeof total);
}

void reader_receive(struct reader *reader)
{
    char requests[64] = "";
    long count = SYS(read, reader->socket, requests, sizeof requests);
    reader->is_lost |= count <= 0 && count != -EAGAIN && count != -EINTR;
    for (long i = 0; i < count; i++) {
        bool is_known = reader->has_begun || reader->wants_to_begin;
        if (!is_known && requests[i] == LIVE_BEGIN)
            reader->wants_to_begin = true;
        else if (is_known && requests[i] == LIVE_DELTA)
            reader->wants_delta = true;
        else if (is_known && requests[i] == LIVE_PROFILE)
            reader->wants_answer = true;
        else if (!is_known || requests[i] != LIVE_BEGIN)
            reader->is_lost = true;
    }
    if (count > 0)
        renew_lease(reader);
}

void reader_send(struct reader *reader)
{
    while (reader_is_behind(reader)) {
        long count = SYS(sendto, reader->socket, reader->queue + reader->sent,
                         reader->length - reader->sent, MSG_NOSIGNAL, NULL, 0);
        if (count <= 0) {
            reader->is_lost = count != -EAGAIN && count != -EINTR;
            return;
        }
        /* The first bytes fit in the socket's buffer anyway. Only later ones show a live reader. */
        if (reader->sent > 0)
            renew_lease(reader);
        reader->sent += (size_t)count;
    }
    reader->sent = reader->length = 0;
}
