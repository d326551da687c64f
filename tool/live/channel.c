#include "tool/live/channel.h"

#include "tool/base/memory.h"
#include "tool/format/limits.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { HEADER_BYTES = sizeof(struct live_header) };

enum channel_result channel_receive(struct channel *channel, struct message *message)
{
    struct message *partial = &channel->partial;
    while (channel->bytes_read < HEADER_BYTES + (partial->data ? partial->header.size : 0)) {
        size_t done = channel->bytes_read - (partial->data ? HEADER_BYTES : 0);
        ssize_t count =
            partial->data
                ? read(channel->socket, partial->data + done, partial->header.size - done)
                : read(channel->socket, (char *)&partial->header + done, HEADER_BYTES - done);
        if (count < 0 && (errno == EAGAIN || errno == EINTR))
            return CHANNEL_NOTHING_YET;
        if (count <= 0)
            return CHANNEL_ENDED;
        channel->bytes_read += (size_t)count;
        if (channel->bytes_read == HEADER_BYTES && partial->header.size > MOST_FILE_BYTES)
            return CHANNEL_ENDED;
        if (channel->bytes_read == HEADER_BYTES)
            partial->data = allocate(partial->header.size, 1);
    }
    *message = *partial;
    *channel = (struct channel){.socket = channel->socket};
    return CHANNEL_MESSAGE;
}

void channel_ask(const struct channel *channel, enum live_request request)
{
    send(channel->socket, &(char){(char)request}, 1, MSG_NOSIGNAL);
}

bool channel_is_hung_up(const struct channel *channel)
{
    return poll(&(struct pollfd){channel->socket, 0, 0}, 1, 0) > 0;
}

void channel_close(struct channel *channel)
{
    close(channel->socket);
    free(channel->partial.data);
    *channel = (struct channel){.socket = -1};
}
