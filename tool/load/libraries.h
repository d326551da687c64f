/* Finds the gmon.out files of a process's libraries, and the libraries that they belong to. */
#ifndef TOOL_LOAD_LIBRARIES_H
#define TOOL_LOAD_LIBRARIES_H

#include "tool/symbol/binaries.h"

struct library_file {
    char *path;
    char *library; /* the file name that it was loaded by */
};

typedef ARRAY(struct library_file) library_files;

/* Returns the libraries' files from the process that wrote the gmon.out at `path`, by name. */
library_files library_files_beside(const char *path);
void library_files_free(library_files *files);

/* The length of "libfoo.so" in a name that starts so, whatever version follows; else 0. */
size_t library_stem(const char *name);

bool library_is_among(const char *name, const binary_list *known);

/* Returns, for free(), the path of a library that one of `known` may have loaded; or NULL. It looks
 * where the loader would, and then in and below the current folder. */
char *library_find(const char *name, const binary_list *known);

#endif
