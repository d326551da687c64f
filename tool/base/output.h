/* Where a command's result goes. A regular file is written under a hidden name and renamed, so a
 * failure or a signal leaves the old one and no litter. Anything else, such as a FIFO or a symbolic
 * link, is written in place. One output may be open at a time. */
#ifndef TOOL_BASE_OUTPUT_H
#define TOOL_BASE_OUTPUT_H

#include "tool/base/message.h"

#include <stdio.h>

/* Opens `path`, or standard output if that is NULL or "-". Failure is fatal. */
FILE *output_open(const char *path) __attribute__((returns_nonnull));

/* Finishes the output. Failure, of any earlier write too, is fatal. */
void output_close(FILE *stream);

/* Like the two above, but on failure they return NULL or false, so the caller can save its data. */
FILE *output_try_open(const char *path, struct error *error);
bool output_try_close(FILE *stream, struct error *error);

/* Whether `path` looks as if it can be written. Changes nothing. */
bool output_check(const char *path, struct error *error);

/* Is fatal unless `path`, which may be "-", looks as if it can take a profile. */
void output_require_binary(const char *path);

#endif
