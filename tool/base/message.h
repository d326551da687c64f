/* What the command says on standard error. Each message is one line, safe for a terminal. */
#ifndef TOOL_BASE_MESSAGE_H
#define TOOL_BASE_MESSAGE_H

#include <stdbool.h>
#include <stddef.h>

enum { STATUS_TROUBLE = 2 };

/* Why a function that returned false did so: the cause alone, without the file's name. */
struct error {
    char cause[512];
};

/* Sets the cause. */
void error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same as an expression that is false, for `return FAIL(error, ...)`. */
#define FAIL(...) (error_set(__VA_ARGS__), false)

/* Prints "mcount: " and the message. */
void warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, and exits with STATUS_TROUBLE or what fatal_status() chose. */
_Noreturn void fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void out_of_memory(void);
void fatal_status(int status);

/* Shows how far long work has come, once it has taken a while, and only on a terminal. `all` is 0
 * when it is not known. Cheap enough to call for every item. Messages and output end it. */
void progress(const char *what, size_t done, size_t all);
void progress_end(void);

#endif
