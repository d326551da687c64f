/* Whether the runtime can be preloaded into a program. The loader of one for another CPU would
 * complain, and that of another C library would refuse to start it. Context: anywhere. */
#ifndef GMON_LOADABLE_H
#define GMON_LOADABLE_H

#include <stddef.h>

#define RUNTIME_FILE "libmcount.so.1"
#define ALLOCATION_LOG_FILE "libmcount-alloc.so"

enum load_obstacle { LOAD_NO_OBSTACLE, LOAD_OTHER_CPU, LOAD_OTHER_C_LIBRARY };

/* Returns how much of the start of a file it has read; not above 0 on failure. */
typedef long loadable_reader(const char *path, void *data, size_t size);

/* Compares the program, or a script's interpreter, with the calling code. What cannot be read has
 * no obstacle. */
enum load_obstacle loadable_obstacle(const char *path, loadable_reader *read_start);

#endif
