#include "libmcount/base/message.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/text.h"
#include "tests/unit/suites.h"

#include <stdlib.h>
#include <string.h>

static size_t requests, failing;
static int keeps_failing;

void pages_fail(size_t request, int and_later)
{
    requests = 0;
    failing = request;
    keeps_failing = and_later;
}

size_t pages_requests(void)
{
    return requests;
}

void *pages_get(size_t size)
{
    void *pages = NULL;
    requests++;
    if (requests == failing || (keeps_failing && requests > failing))
        return NULL;
    ck_assert_int_eq(posix_memalign(&pages, 4096, size), 0);
    pages_clear(pages, size);
    return pages;
}

void *pages_grow(void *pages, size_t size, size_t new_size)
{
    void *larger = pages_get(new_size);
    if (larger) {
        memcpy(larger, pages, size);
        free(pages);
    }
    return larger;
}

void *pages_get_for_arcs(size_t size)
{
    return pages_get(size);
}

void *pages_get_wiped(size_t size)
{
    return pages_get(size);
}

void pages_put(void *pages, size_t size)
{
    (void)size;
    free(pages);
}

void pages_prepare(void *pages, size_t size)
{
    (void)pages;
    (void)size;
}

void pages_clear(void *pages, size_t size)
{
    memset(pages, 0, size);
}

void pages_drop(void *pages, size_t size)
{
    pages_clear(pages, size);
}

static char line[1000];
static size_t lines;

void message(const char *format, ...)
{
    struct text text = text_in(line, sizeof line);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);
    lines++;
}

const char *last_message(void)
{
    return line;
}

size_t message_count(void)
{
    return lines;
}
