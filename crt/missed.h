/* Names the files whose calls or allocations go round the runtime. Each is named once. */
#ifndef CRT_MISSED_H
#define CRT_MISSED_H

#include <stdbool.h>

/* `doubts_hook` says that a library of the program's own namespace may get the C library's hook.
 * Context: ordinary. */
void missed_start(bool doubts_hook);

/* Looks at the files that this dlclose may unload. Context: ordinary. */
void missed_before_dlclose(void *handle);

/* These look at all files: the first in a program with several threads, and the second in any
 * other. Context: ordinary for the first; anywhere for the second, with signals blocked. */
void missed_at_exit(void);
void missed_at_end(void);

/* This file's allocator takes the calls that are meant for the allocation log. Context: anywhere.
 */
void missed_allocator(const char *path);

#endif
