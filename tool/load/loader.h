/* Adds files of either kind to a profile, with names filled in. */
#ifndef TOOL_LOAD_LOADER_H
#define TOOL_LOAD_LOADER_H

#include "tool/base/message.h"
#include "tool/model/profile.h"

struct loader *loader_new(struct profile *profile) __attribute__((returns_nonnull));
void loader_free(struct loader *loader);

/* Names a binary: the program of a gmon.out, or a module that has moved. Call it before its file
 * is added. With none, a gmon.out belongs to a.out. */
bool loader_use_binary(struct loader *loader, const char *path, struct error *error);

/* The content decides what kind the file is. "-" is standard input. After a failure the profile is
 * sound, and may hold a part of the file. */
bool loader_add_file(struct loader *loader, const char *path, struct error *error);

/* After a gmon.out: adds its libraries' files too, and warns of each that it cannot. */
void loader_add_libraries(struct loader *loader, const char *path);

/* Adds a profile.proto that is in memory. */
bool loader_add_pprof(struct loader *loader, const void *data, size_t size, struct error *error);

#endif
