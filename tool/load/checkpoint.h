/* Reads a checkpoint file, as gmon/checkpoint.h lays it down. Its process may still be running. */
#ifndef TOOL_LOAD_CHECKPOINT_H
#define TOOL_LOAD_CHECKPOINT_H

#include "tool/format/gzip.h"

enum checkpoint_state { CHECKPOINT_NONE, CHECKPOINT_EMPTY, CHECKPOINT_FILLED };

/* Returns CHECKPOINT_NONE for a file that is no checkpoint, or cannot be read. */
enum checkpoint_state checkpoint_state(const char *path);

/* Returns, for free(), the path of a checkpoint that is newer than this whole profile; or NULL. */
char *checkpoint_replacing(const char *path);

bool checkpoint_is_open_as(int descriptor);

/* Sets `*content` to the latest profile. Its data is for free() whatever this returns. */
bool checkpoint_read(int descriptor, struct bytes *content, struct error *error);

#endif
