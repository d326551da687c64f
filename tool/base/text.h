/* Names from the profiled program may hold any bytes. These functions make them safe to print. */
#ifndef TOOL_BASE_TEXT_H
#define TOOL_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Returns a copy, for free(), in which each byte that is not part of valid UTF-8 is U+FFFD. */
char *text_utf8(const char *bytes) __attribute__((returns_nonnull));

/* Returns a copy, for free(), that is valid UTF-8 on one line and cannot steer a terminal: stray
 * bytes and the bytes of control characters, those for text direction too, are spelt \xNN. */
char *text_printable(const char *bytes) __attribute__((returns_nonnull));

/* The length of the first character if it is a Unicode control of text direction, or else 0. */
size_t text_direction_control(const char *bytes);

/* Prints text_printable(bytes). */
void text_print(FILE *stream, const char *bytes);

/* The columns that printable text takes on a terminal. */
size_t text_width(const char *printable);

/* Returns a copy, for free(), of at most `width` columns: "..." replaces the middle if need be.
 * `width` is 3 or more. */
char *text_shorten(const char *printable, size_t width) __attribute__((returns_nonnull));

/* The same, but ".." replaces the end. */
char *text_cut_end(const char *printable, size_t width) __attribute__((returns_nonnull));

/* What follows the last slash. */
const char *text_file_name(const char *path);

/* Returns the length of the first part of `*rest`, and moves that to the next part; or to NULL
 * after the last. */
size_t text_take_part(const char **rest, const char *separator);

bool text_starts_with(const char *text, const char *start);

/* Whether what a user typed is `word`, but for letter case and spaces around it. */
bool text_is_word(const char *typed, const char *word);

#endif
