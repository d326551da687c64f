/* The runtime's variables. The input is the environment, a variable to a line. */
#include "libmcount/base/settings.h"

#include "libmcount/base/message.h"
#include "libmcount/base/text.h"
#include "tests/fuzz/fuzz.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

void message(const char *format, ...)
{
    char line[300];
    struct text text = text_in(line, sizeof line);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);
}

static bool is_usable(const struct settings *settings)
{
    return settings->hz <= 100000 && settings->stacks >= 1 && settings->depth >= 2 &&
           settings->depth <= SETTINGS_MOST_DEPTH && settings->alloc_bytes >= 1 &&
           settings->alloc_bytes <= 1 << 30 && settings->sample_signal > 0 &&
           settings->sample_signal <= SIGRTMAX && settings->sample_signal != SIGKILL &&
           settings->dump_signal >= 0 && settings->dump_signal <= SIGRTMAX &&
           (settings->interval_ns == 0 || settings->interval_ns >= 1000000);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct settings settings;
    char *environment[32] = {0};
    const char *rest = (const char *)data;
    for (size_t i = 0; i < 31 && size > 0; i++) {
        const char *end = memchr(rest, '\n', size);
        size_t length = end ? (size_t)(end - rest) + 1 : size;
        environment[i] = strndup(rest, length - (end != NULL));
        rest += length;
        size -= length;
    }
    settings_read(&settings, environment);
    for (char **variable = environment; *variable; variable++)
        free(*variable);
    require(is_usable(&settings));
    return 0;
}
