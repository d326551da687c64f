#include "tool/base/message.h"

#include "tool/base/text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static struct keys kept;
static bool keeps_warnings;

void error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->cause, sizeof error->cause, format, arguments);
    va_end(arguments);
}

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments)
{
    char line[3 * PATH_MAX];
    vsnprintf(line, sizeof line, format, arguments);
    char *safe = text_printable(line);
    progress_end();
    fprintf(stderr, "mcount: %s\n", safe);
    if (keeps_warnings)
        keys_intern(&kept, safe);
    free(safe);
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    status_fail();
}

void warnings_start_keeping(void)
{
    keeps_warnings = true;
}

const struct keys *warnings_kept(void)
{
    return &kept;
}
