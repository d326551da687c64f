#include "tool/base/message.h"

#include "tool/base/text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef void listener_function(const char *warning);

static listener_function *warning_listener;

void error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->cause, sizeof error->cause, format, arguments);
    va_end(arguments);
}

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments,
                                                      listener_function *listener)
{
    char line[3 * PATH_MAX];
    vsnprintf(line, sizeof line, format, arguments);
    char *safe = text_printable(line);
    progress_end();
    fprintf(stderr, "mcount: %s\n", safe);
    if (listener)
        listener(safe);
    free(safe);
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments, warning_listener);
    va_end(arguments);
}

void fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments, NULL);
    va_end(arguments);
    status_fail();
}

void warn_also(listener_function *listener)
{
    warning_listener = listener;
}
