/* This process's checkpoint file, as gmon/checkpoint.h lays it down. It is mapped, so writing to it
 * needs no descriptor. Context: anywhere, under the snapshot lock. */
#ifndef CRT_OUTPUT_CHECKPOINT_FILE_H
#define CRT_OUTPUT_CHECKPOINT_FILE_H

#include "crt/output/file.h"

/* Makes the file beside `profile_path`, where the whole profile will be. Only this function needs a
 * descriptor. If it fails, there are no checkpoints. */
void checkpoint_file_make(const char *profile_path);

bool checkpoint_file_exists(void);

/* On failure, the previous checkpoint stays valid. On success, the file at `profile_path` is out of
 * date, and is removed. */
bool checkpoint_file_write(const struct file_contents *contents);

/* Marks the file as having no checkpoint. */
void checkpoint_file_clear(void);

void checkpoint_file_remove_if_empty(void);

/* In a forked child, which has already given back the parent's mapping. */
void checkpoint_file_after_fork(void);

#endif
