/* The lists of loaded files that the loader keeps for debuggers, one for each namespace. The
 * program's own starts with the files that are never unloaded, in the order that the loader
 * searches them. Context: anywhere, but nothing here keeps other threads from unloading a file. */
#ifndef LIBMCOUNT_MODULE_FILES_H
#define LIBMCOUNT_MODULE_FILES_H

#include <link.h>
#include <stdbool.h>

/* The head of the program's own list. It may be NULL in a static link. */
const struct link_map *files_executable(void);

/* The list after `list`, or with NULL the program's own; NULL after the last. glibc shows those of
 * dlmopen since 2.35. */
const struct r_debug *files_next_list(const struct r_debug *list);

/* The head of the list that `file` is in. */
const struct link_map *files_head(const struct link_map *file);

/* The file that holds this code; NULL if it is not in the program's own list. */
const struct link_map *files_own(void);

/* Whether dlmopen has loaded this code into another namespace than the program's. */
bool files_in_other_namespace(void);

/* The first file from `file` on that defines `name`, or NULL. */
const struct link_map *files_defining(const struct link_map *file, const char *name);

/* Before glibc 2.34, the C library is several files. */
bool files_is_c_library(const struct link_map *file);

/* A function of the program's C library, whichever file comes before it; or NULL. */
void *files_c_function(const char *name);

#endif
