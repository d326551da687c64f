/* Memory and growing arrays. Running out of memory is fatal, so nothing here returns NULL. */
#ifndef TOOL_BASE_MEMORY_H
#define TOOL_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>
#include <sys/param.h> /* MIN and MAX */

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns `count` zeroed items, for free(). `count` may be 0. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns `block` with room for `count` items. New ones are not zeroed. */
void *reallocate(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns a copy, for free(). */
char *copy_string(const char *text) __attribute__((returns_nonnull));

/* Returns what printf would print, for free(). */
char *format_string(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* An array that is empty when zeroed. Adding may move the items. End it with free(array.items). */
#define ARRAY(type)              \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

/* Appends the value that follows `array`, which may not refer to the array. */
#define ARRAY_ADD(array, ...)                                                                     \
    do {                                                                                          \
        if ((array).count == (array).capacity)                                                    \
            (array).items =                                                                       \
                array_grow((array).items, &(array).capacity, sizeof(__typeof__(*(array).items))); \
        (array).items[(array).count++] = (__VA_ARGS__);                                           \
    } while (0)

void *array_grow(void *items, size_t *capacity, size_t size) __attribute__((returns_nonnull));

/* qsort, but `items` may be NULL when there are none. */
void sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

/* For comparison functions: -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
