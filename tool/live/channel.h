/* The connection to one live process: requests out, and whole messages in. Nothing blocks. */
#ifndef TOOL_LIVE_CHANNEL_H
#define TOOL_LIVE_CHANNEL_H

#include "gmon/live.h"

#include <stdbool.h>
#include <stddef.h>

struct message {
    struct live_header header;
    char *data; /* for free() */
};

/* Initialize it with the socket, and zeros for the rest. */
struct channel {
    int socket;
    struct message partial;
    size_t bytes_read; /* of `partial`, including its header */
};

enum channel_result { CHANNEL_MESSAGE, CHANNEL_NOTHING_YET, CHANNEL_ENDED };

/* Reads no further than the end of the next message. */
enum channel_result channel_receive(struct channel *channel, struct message *message);

/* Errors are ignored: channel_receive notices a process that has gone. */
void channel_ask(const struct channel *channel, enum live_request request);

bool channel_is_hung_up(const struct channel *channel);

void channel_close(struct channel *channel);

#endif
