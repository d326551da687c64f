#include "tool/base/memory.h"

#include "tool/base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void *allocate(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size);
    if (!block)
        out_of_memory();
    return block;
}

void *reallocate(void *block, size_t count, size_t size)
{
    void *moved = reallocarray(block, count ? count : 1, size);
    if (!moved)
        out_of_memory();
    return moved;
}

char *copy_string(const char *text)
{
    char *copy = strdup(text);
    if (!copy)
        out_of_memory();
    return copy;
}

char *format_string(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        out_of_memory();
    return text;
}

void *array_grow(void *items, size_t *capacity, size_t size)
{
    *capacity = *capacity ? 2 * *capacity : 8;
    return reallocate(items, *capacity, size);
}

void sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}
