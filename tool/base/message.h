/* What the command says on standard error. Each message is one line, safe for a terminal. */
#ifndef TOOL_BASE_MESSAGE_H
#define TOOL_BASE_MESSAGE_H

#include "tool/base/keys.h"
#include "tool/base/status.h"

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

/* For the HTML report, which shows the warnings too: each distinct one since the first call. */
void warnings_start_keeping(void);
const struct keys *warnings_kept(void) __attribute__((returns_nonnull));

#endif
