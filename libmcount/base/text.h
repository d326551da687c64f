/* Strings, without the C library. Context: anywhere. */
#ifndef LIBMCOUNT_BASE_TEXT_H
#define LIBMCOUNT_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A string being built in the caller's buffer. It is always terminated. */
struct text {
    char *data;
    size_t size, length;
    bool cut; /* something did not fit */
};

struct text text_in(char *buffer, size_t size);
void text_add_char(struct text *text, char c);

/* Knows %s, %.*s, %u, %llu, %llx and %%. */
void text_add(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_add_list(struct text *text, const char *format, va_list arguments);
/* Like snprintf, with those formats. Returns `buffer`. */
char *text_format(char *buffer, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

size_t text_length(const char *string);
bool text_equal(const char *a, const char *b);
bool text_ends_with(const char *string, const char *ending);

/* How much of `string` to keep in `most` bytes, so that no UTF-8 character is cut. */
size_t text_length_within(const char *string, size_t most);

/* Returns what follows `prefix`, or NULL if `string` does not start with it. */
const char *text_after(const char *string, const char *prefix);

/* Returns what follows the last slash. */
const char *text_file_name(const char *path);

/* Reads decimal digits and returns what follows; NULL if there are none or they overflow. */
const char *text_read_number(const char *string, uint64_t *number);

/* Reads any lower-case hexadecimal digits, and returns what follows. */
const char *text_read_hexadecimal(const char *string, uint64_t *number);

#endif
