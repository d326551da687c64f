/* Every file that a stack or an arc has led into, with or without the hook. Each gets a range of
 * frame ids for its code, which still mean the same when the file is unloaded or moved.
 *
 * Mappings are never removed, and nothing here takes a lock. Context: anywhere, but for
 * mappings_start. */
#ifndef LIBMCOUNT_MODULE_MAPPING_H
#define LIBMCOUNT_MODULE_MAPPING_H

#include "libmcount/base/compiler.h"
#include "libmcount/module/image.h"
#include "libmcount/table/stack.h"

enum { MAPPING_SEGMENTS = 4, MAPPING_BUILD_ID_BYTES = 64 };

struct code_segment {
    struct code_range code;
    uintptr_t file_offset; /* of its first page */
};

/* The run-time addresses of its whole pages. */
struct code_range segment_pages(const struct code_segment *segment, uintptr_t bias);

struct mapping {
    struct mapping *next_in_bucket;
    uint64_t identity;
    uint32_t number; /* from 0 */
    frame_id first_frame;
    struct code_range code;
    struct code_range profiler_code; /* the part that is the runtime, or its hook */
    struct code_segment segments[MAPPING_SEGMENTS];
    size_t segment_count;
    uintptr_t first_bias; /* the one that its addresses are written with */
    uintptr_t bias;       /* where it was last seen */
    flag is_displaced;    /* another has been seen there since */
    size_t build_id_size;
    unsigned char build_id[MAPPING_BUILD_ID_BYTES];
    char path[]; /* absolute */
};

/* Context: ordinary. */
void mappings_start(const struct image *executable);

/* NULL only if there was no memory at the start. */
const struct mapping *mappings_executable(void);

/* Asks the loader which library's code is at `address` now; see loader_find. */
bool mappings_find_image(uintptr_t address, struct image *image);

/* Returns the mapping of a file that is loaded now; NULL when memory or frame ids are exhausted. */
const struct mapping *mappings_intern(const struct image *image);

/* The same for the file whose code is at a run-time address, which `image` is set to; NULL also if
 * there is none. No thread may be unmapping that address. */
const struct mapping *mappings_find(uintptr_t address, struct image *image);

/* The same among files that are never unloaded, for any address. */
const struct mapping *mappings_find_lasting(uintptr_t address, struct image *image);

/* The frame of a run-time address, by where files were last seen; FRAME_NONE if none was there,
 * or the runtime is. It reads no file's memory, so the address may be stale. */
frame_id mappings_recall(uintptr_t address);

/* NULL if the frame is not code. */
const struct mapping *mappings_of_frame(frame_id frame);

/* Goes through them all, the executable's first. NULL gives the first, and ends it. */
const struct mapping *mappings_next(const struct mapping *mapping);

/* Between frames and link-time addresses within the code. */
static inline frame_id mapping_frame(const struct mapping *mapping, uintptr_t address)
{
    return mapping->first_frame + (frame_id)(address - mapping->code.low);
}

static inline uintptr_t mapping_address(const struct mapping *mapping, frame_id frame)
{
    return mapping->code.low + (frame - mapping->first_frame);
}

#endif
