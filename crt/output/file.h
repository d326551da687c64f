/* Puts one file in place, so that a failure leaves the old one whole.
 * Failure is a negative error number. Context: anywhere, under the snapshot lock. */
#ifndef CRT_OUTPUT_FILE_H
#define CRT_OUTPUT_FILE_H

#include "gmon/gmon.h"

/* Gives the contents to `sink`, and returns 0 or its error. It may be called more than once. */
struct file_contents {
    int (*produce)(gmon_sink *sink, void *sink_context, void *context);
    void *context;
};

enum file_kind { FILE_ORDINARY, FILE_STREAM, FILE_NULL_DEVICE };

enum file_kind file_kind(const char *path);

/* Whether file_write looks likely to succeed. It changes nothing. */
int file_check(const char *path);

/* With `is_private`, only the owner may read a new file. */
int file_write(const char *path, const struct file_contents *contents, bool is_private);

/* Runs `work`, which may have two files open at a time. It gets a table of descriptors to itself if
 * `apart` is set or the program has used up its own, where the system allows that. */
void file_with_descriptors(void (*work)(void *), void *argument, bool apart);

/* In a forked child: closes the file that another thread of the parent was writing. */
void file_after_fork(void);

#endif
