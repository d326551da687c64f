#include "libmcount/module/mapping.h"

#include "libmcount/arch/note.h"
#include "libmcount/base/hash.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/text.h"
#include "libmcount/module/loader.h"
#include "libmcount/module/path.h"

#include <limits.h>
#include <sys/auxv.h>

/* Frame ids are handed out in units, so that a table can say whose each one is. */
enum { UNIT_BITS = 18, UNITS = 1 << (32 - UNIT_BITS), FIRST_UNIT = FRAME_FIRST_CODE >> UNIT_BITS };

static struct mapping *owners[UNITS];
static size_t units_used = FIRST_UNIT;
static uint32_t count;
static struct mapping *buckets[251];
static size_t page_bytes;

/* Files that are never unloaded. The loader need not know the first two, and asking it about the
 * others, which are in most stacks, takes time and more stack than a coroutine may have. */
enum { EXECUTABLE, VDSO, LIBC, RUNTIME, LASTING_FILES };

static struct lasting_file {
    struct image image;
    const struct mapping *mapping;
} lasting[LASTING_FILES];

static size_t units_of(struct code_range code)
{
    return ((code.high - code.low) >> UNIT_BITS) + 1;
}

static struct code_range find_profiler_code(const struct image *image)
{
    const int32_t *note = image_note(image, NOTE_OWNER, NOTE_PROFILER_CODE);
    if (!note)
        return (struct code_range){0, 0};
    if (note[0] == 0 && note[1] == 0)
        return image_code(image);
    return (struct code_range){(uintptr_t)&note[0] + (uintptr_t)note[0] - image->bias,
                               (uintptr_t)&note[1] + (uintptr_t)note[1] - image->bias};
}

struct code_range segment_pages(const struct code_segment *segment, uintptr_t bias)
{
    return (struct code_range){(bias + segment->code.low) & -page_bytes,
                               (bias + segment->code.high + page_bytes - 1) & -page_bytes};
}

static void describe(struct mapping *mapping, const struct image *image)
{
    mapping->code = image_code(image);
    mapping->profiler_code = find_profiler_code(image);
    mapping->first_bias = image->bias;
    mapping->is_displaced = true;
    for (size_t i = 0; i < image->segment_count && mapping->segment_count < MAPPING_SEGMENTS; i++) {
        const ElfW(Phdr) *segment = &image->segments[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
            mapping->segments[mapping->segment_count++] =
                (struct code_segment){{segment->p_vaddr, segment->p_vaddr + segment->p_memsz},
                                      segment->p_offset & -page_bytes};
    }
    size_t size = 0;
    const unsigned char *build_id = image_build_id(image, &size);
    mapping->build_id_size = size <= MAPPING_BUILD_ID_BYTES ? size : 0;
    for (size_t i = 0; i < mapping->build_id_size; i++)
        mapping->build_id[i] = build_id[i];

    struct text path = text_in(mapping->path, PATH_MAX);
    if (image->segments == lasting[VDSO].image.segments)
        text_add(&path, "[vdso]");
    else
        path_of_image(&path, image, segment_pages(&mapping->segments[0], image->bias));
}

/* Two threads may add the same file at once. It then has two mappings, which does no harm. */
static struct mapping *add(const struct image *image, uint64_t identity, struct mapping **bucket)
{
    size_t units = units_of(image_code(image));
    if (LOAD(units_used) + units > UNITS)
        return NULL;
    struct mapping *mapping = pages_get_inherited(sizeof *mapping + PATH_MAX);
    if (!mapping)
        return NULL;
    size_t first = FETCH_ADD(units_used, units);
    if (first + units > UNITS) {
        pages_put(mapping, sizeof *mapping + PATH_MAX);
        return NULL;
    }
    mapping->identity = identity;
    mapping->number = FETCH_ADD(count, 1);
    mapping->first_frame = (frame_id)first << UNIT_BITS;
    describe(mapping, image);
    for (size_t unit = first; unit < first + units; unit++)
        STORE(owners[unit], mapping);
    do
        mapping->next_in_bucket = LOAD(*bucket);
    while (!SWAP_IF(*bucket, mapping->next_in_bucket, mapping));
    return mapping;
}

static struct mapping *next_of(const struct mapping *mapping)
{
    size_t unit =
        mapping ? (mapping->first_frame >> UNIT_BITS) + units_of(mapping->code) : FIRST_UNIT;
    for (; unit < LOAD(units_used) && unit < UNITS; unit++) {
        struct mapping *owner = LOAD(owners[unit]);
        if (owner)
            return owner;
    }
    return NULL;
}

static void note_sighting(struct mapping *mapping, uintptr_t bias)
{
    for (struct mapping *other = next_of(NULL); other; other = next_of(other))
        if (LOAD(other->bias) + other->code.low < bias + mapping->code.high &&
            bias + mapping->code.low < LOAD(other->bias) + other->code.high)
            STORE(other->is_displaced, true);
    STORE(mapping->bias, bias);
    STORE(mapping->is_displaced, false);
}

const struct mapping *mappings_intern(const struct image *image)
{
    uint64_t identity = hash_bytes(image_fingerprint(image), image->path, text_length(image->path));
    struct mapping **bucket = &buckets[(uint32_t)identity % COUNT_OF(buckets)];
    struct mapping *mapping = LOAD(*bucket);
    while (mapping && mapping->identity != identity)
        mapping = mapping->next_in_bucket;
    if (!mapping)
        mapping = add(image, identity, bucket);
    if (mapping && (LOAD(mapping->is_displaced) || LOAD(mapping->bias) != image->bias))
        note_sighting(mapping, image->bias);
    return mapping;
}

static struct image find_vdso(void)
{
    const char *header = (const char *)getauxval(AT_SYSINFO_EHDR);
    struct image image = {.path = ""};
    if (!header || !image_from_header(&image, header, &(struct link_map){.l_name = ""}))
        return image;
    const ElfW(Phdr) *first = image_segment(&image, PT_LOAD);
    image.bias = (uintptr_t)header - (first ? first->p_vaddr : 0);
    return image;
}

static int take_caller(struct dl_phdr_info *info, size_t size, void *address)
{
    (void)info;
    (void)size;
    *(uintptr_t *)address = (uintptr_t)__builtin_return_address(0);
    return 1;
}

void mappings_start(const struct image *executable)
{
    page_bytes = getauxval(AT_PAGESZ);
    lasting[EXECUTABLE].image = *executable;
    lasting[EXECUTABLE].image.path = "";
    lasting[EXECUTABLE].mapping = mappings_intern(&lasting[EXECUTABLE].image);
    lasting[VDSO].image = find_vdso();
    if (lasting[VDSO].image.segments)
        lasting[VDSO].mapping = mappings_intern(&lasting[VDSO].image);
    uintptr_t in_libc = 0;
    dl_iterate_phdr(take_caller, &in_libc);
    lasting[LIBC].mapping = mappings_find(in_libc, &lasting[LIBC].image);
    lasting[RUNTIME].mapping = mappings_find((uintptr_t)mappings_start, &lasting[RUNTIME].image);
}

const struct mapping *mappings_executable(void)
{
    return lasting[EXECUTABLE].mapping;
}

const struct mapping *mappings_find_lasting(uintptr_t address, struct image *image)
{
    for (const struct lasting_file *file = lasting; file < lasting + LASTING_FILES; file++) {
        if (file->mapping && code_range_holds(file->mapping->code, address - file->image.bias)) {
            *image = file->image;
            return file->mapping;
        }
    }
    return NULL;
}

bool mappings_find_image(uintptr_t address, struct image *image)
{
    return loader_find(&lasting[EXECUTABLE].image, address, image) &&
           code_range_holds(image_code(image), address - image->bias);
}

const struct mapping *mappings_find(uintptr_t address, struct image *image)
{
    const struct mapping *mapping = mappings_find_lasting(address, image);
    if (mapping)
        return mapping;
    return mappings_find_image(address, image) ? mappings_intern(image) : NULL;
}

frame_id mappings_recall(uintptr_t address)
{
    for (const struct mapping *mapping = next_of(NULL); mapping; mapping = next_of(mapping)) {
        uintptr_t at_link_time = address - LOAD(mapping->bias);
        if (code_range_holds(mapping->code, at_link_time) && !LOAD(mapping->is_displaced))
            return code_range_holds(mapping->profiler_code, at_link_time)
                       ? FRAME_NONE
                       : mapping_frame(mapping, at_link_time);
    }
    return FRAME_NONE;
}

const struct mapping *mappings_of_frame(frame_id frame)
{
    return LOAD(owners[frame >> UNIT_BITS]);
}

const struct mapping *mappings_next(const struct mapping *mapping)
{
    return next_of(mapping);
}
