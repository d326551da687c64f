/* Warns of the files whose calls or allocations bypass the runtime, once for each file. */
#ifndef CRT_MISSED_H
#define CRT_MISSED_H

#include <stdbool.h>

/* `doubts_hook` says that a library of the program's own namespace may get the C library's hook.
 * Context: ordinary. */
void missed_start(bool doubts_hook);

/* Looks at the files that this dlclose may unload. Context: ordinary. */
void missed_before_dlclose(void *handle);

/* These check all files. The first acts only if the program has had several threads, and the second
 * only if not. Context: ordinary for the first; anywhere for the second, with signals blocked. */
void missed_at_exit(void);
void missed_at_end(void);

/* Warns that the allocator in `path` comes before the allocation log. Context: anywhere. */
void missed_allocator(const char *path);

#endif
