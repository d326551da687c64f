/* Reads a whole file, or a pipe, up to the readers' limit. Of a checkpoint file, it reads the
 * profile that is in it. */
#ifndef TOOL_LOAD_FILE_H
#define TOOL_LOAD_FILE_H

#include "tool/format/gzip.h"

#include <stdint.h>

/* `*content` starts zeroed, and its data is for free() whatever this returns. "-" is standard
 * input. */
bool file_read(const char *path, struct bytes *content, struct error *error);

/* The time of the file's last change, since 1970; 0 for a pipe or the like. */
int64_t file_written_ns(const char *path);

/* Our own user, for what is no regular file. */
uid_t file_owner(const char *path);

#endif
