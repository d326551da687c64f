/* What can be read from a loaded ELF file's own memory. The caller must know that it stays loaded.
 * Context: anywhere. */
#ifndef LIBMCOUNT_MODULE_IMAGE_H
#define LIBMCOUNT_MODULE_IMAGE_H

#include "libmcount/module/dynamic.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct image {
    uintptr_t bias; /* run-time address minus link-time address */
    const ElfW(Phdr) *segments;
    size_t segment_count;
    const char *path; /* as the loader found it */
};

/* Link-time addresses; `high` is past the end. */
struct code_range {
    uintptr_t low, high;
};

static inline bool code_range_holds(struct code_range range, uintptr_t address)
{
    return address >= range.low && address < range.high;
}

struct image image_from_iteration(const struct dl_phdr_info *info);

/* False if there is no ELF header at `header`. */
bool image_from_header(struct image *image, const void *header, const struct link_map *map);

/* For our libraries and the C library, which are linked for address 0. False for any other that is
 * loaded where it was linked for. */
bool image_of_library(struct image *image, const struct link_map *map);

/* Context: ordinary. */
struct image image_of_executable(void);

const ElfW(Phdr) *image_segment(const struct image *image, uint32_t type);
const ElfW(Dyn) *image_dynamic(const struct image *image);
struct code_range image_code(const struct image *image);

/* All of it, at run time. */
struct code_range image_extent(const struct image *image);

/* Whether it may use or define this dynamic symbol. */
bool image_names(const struct image *image, const char *symbol);

/* The readable segment that holds a link-time address; NULL or an empty range if there is none. */
const ElfW(Phdr) *image_readable_segment(const struct image *image, uintptr_t address);
struct code_range image_readable_around(const struct image *image, uintptr_t address);
/* Whether `size` bytes at a run-time address lie in one such segment. */
bool image_can_read(const struct image *image, uintptr_t address, size_t size);

/* Whether such a segment has an aligned pointer at this run-time address, as in a GOT. */
bool image_can_read_slot(const struct image *image, uintptr_t slot);

/* NULL if it has none. */
const unsigned char *image_build_id(const struct image *image, size_t *size);

/* Differs between builds: it covers the layout and the build id. */
uint64_t image_fingerprint(const struct image *image);

/* The link-time address of the function that runs first when the file is loaded, or 0. */
uintptr_t image_initialiser(const struct image *image);

/* The contents of the note with this owner and type, or NULL. */
const void *image_note(const struct image *image, const char *owner, uint32_t type);

#endif
