#include "tool/top/captured_stderr.h"

#include "tool/base/message.h"
#include "tool/live/session.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_MESSAGES = 32, LONGEST_MESSAGE = 1024, RECENT_SECONDS = 10 };

/* A ring of fixed buffers, so that a signal handler may read it at any time. */
static struct message {
    char text[LONGEST_MESSAGE];
    int64_t time_ns;
} messages[MOST_MESSAGES];
static size_t message_count;

static int store; /* a file in memory, which stands in for standard error */
static volatile sig_atomic_t original = -1;

void captured_stderr_begin(void)
{
    if (!isatty(STDERR_FILENO))
        return;
    store = memfd_create("messages", MFD_CLOEXEC);
    original = store < 0 ? -1 : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (original < 0 || dup2(store, STDERR_FILENO) < 0)
        fatal("cannot keep messages off the screen: %s", strerror(errno));
}

static size_t oldest(void)
{
    return message_count > MOST_MESSAGES ? message_count - MOST_MESSAGES : 0;
}

static void keep(const char *line)
{
    size_t at = oldest();
    while (at < message_count &&
           strncmp(messages[at % MOST_MESSAGES].text, line, LONGEST_MESSAGE - 1) != 0)
        at++;
    struct message *message = &messages[at % MOST_MESSAGES];
    snprintf(message->text, sizeof message->text, "%s", line);
    message->time_ns = session_now();
    message_count += at == message_count;
}

static void empty_store(void)
{
    off_t size = original < 0 ? 0 : lseek(store, 0, SEEK_CUR);
    if (size <= 0)
        return;
    char *text = allocate((size_t)size + 1, 1);
    if (pread(store, text, (size_t)size, 0) == size && ftruncate(store, 0) == 0) {
        lseek(store, 0, SEEK_SET);
        for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
            if (line[0])
                keep(line);
    }
    free(text);
}

void captured_stderr_add_recent(remarks *list)
{
    empty_store();
    int64_t since = session_now() - RECENT_SECONDS * INT64_C(1000000000);
    for (size_t i = message_count; i-- > oldest();)
        if (messages[i % MOST_MESSAGES].time_ns > since)
            remarks_put(list, "message", REMARK_WARNS,
                        copy_string(messages[i % MOST_MESSAGES].text));
}

static bool put(const char *text, size_t length)
{
    return write(STDERR_FILENO, text, length) == (ssize_t)length;
}

void captured_stderr_release(void)
{
    static const char dropped[] = "mcount: there were more messages; these are the latest\n";
    int descriptor = original;
    original = -1;
    if (descriptor < 0 || dup2(descriptor, STDERR_FILENO) < 0)
        return;
    close(descriptor);
    if (oldest() > 0)
        put(dropped, sizeof dropped - 1);
    for (size_t i = oldest(); i < message_count; i++) {
        const char *text = messages[i % MOST_MESSAGES].text;
        put(text, strlen(text));
        put("\n", 1);
    }
    char rest[LONGEST_MESSAGE];
    ssize_t length;
    for (off_t at = 0; (length = pread(store, rest, sizeof rest, at)) > 0; at += length)
        put(rest, (size_t)length);
}
