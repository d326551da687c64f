/* Adds files of either kind to a profile, with names filled in. */
#ifndef TOOL_LOAD_LOADER_H
#define TOOL_LOAD_LOADER_H

#include "tool/base/message.h"
#include "tool/load/perf_map.h"
#include "tool/symbol/symbolizer.h"

struct loader *loader_new(struct profile *profile) __attribute__((returns_nonnull));
void loader_free(struct loader *loader);

/* Names a binary: the program of a gmon.out, or a module that has moved. Call it before its file
 * is added. With none, a gmon.out belongs to a.out. */
bool loader_use_binary(struct loader *loader, const char *path, struct error *error);

/* These last as long as the loader. */
struct binaries *loader_binaries(struct loader *loader) __attribute__((returns_nonnull));
struct symbolizer *loader_symbolizer(struct loader *loader) __attribute__((returns_nonnull));

/* From now on, an address that a file names but gives no line is looked up again. */
void loader_seek_lines(struct loader *loader);

/* The content decides what kind the file is. "-" is standard input. After a failure the profile is
 * sound, and may hold a part of the file. */
bool loader_add_file(struct loader *loader, const char *path, struct error *error);

/* After a gmon.out: adds its libraries' files too, and warns of each that it cannot. */
void loader_add_libraries(struct loader *loader, const char *path);

/* Adds a profile.proto that is in memory. */
bool loader_add_pprof(struct loader *loader, const void *data, size_t size,
                      struct producer producer, struct error *error);

#endif
