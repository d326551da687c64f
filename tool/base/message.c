#include "tool/base/message.h"

#include "tool/base/text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static struct keys given;

void error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->cause, sizeof error->cause, format, arguments);
    va_end(arguments);
}

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments,
                                                      struct keys *kept)
{
    char line[3 * PATH_MAX];
    vsnprintf(line, sizeof line, format, arguments);
    char *safe = text_printable(line);
    progress_end();
    fprintf(stderr, "mcount: %s\n", safe);
    if (kept)
        keys_intern(kept, safe);
    free(safe);
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments, &given);
    va_end(arguments);
}

const struct keys *warnings_given(void)
{
    return &given;
}

void fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments, NULL);
    va_end(arguments);
    status_fail();
}
