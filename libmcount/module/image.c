#include "libmcount/module/image.h"

#include "libmcount/arch/arch.h"
#include "libmcount/base/hash.h"
#include "libmcount/base/text.h"
#include "libmcount/module/files.h"

#include <sys/auxv.h>

struct image image_from_iteration(const struct dl_phdr_info *info)
{
    return (struct image){info->dlpi_addr, info->dlpi_phdr, info->dlpi_phnum,
                          info->dlpi_name ? info->dlpi_name : ""};
}

bool image_from_header(struct image *image, const void *header, const struct link_map *map)
{
    const ElfW(Ehdr) *elf = header;
    if (!text_after(header, ELFMAG))
        return false;
    *image = (struct image){map->l_addr, (const void *)((const char *)header + elf->e_phoff),
                            elf->e_phnum, map->l_name};
    return true;
}

bool image_of_library(struct image *image, const struct link_map *map)
{
    return map->l_addr && image_from_header(image, (const void *)map->l_addr, map);
}

static int take_first(struct dl_phdr_info *info, size_t size, void *image)
{
    (void)size;
    *(struct image *)image = image_from_iteration(info);
    return 1;
}

/* After dlmopen, the loader lists for us only the files of our own namespace. */
struct image image_of_executable(void)
{
    if (files_in_other_namespace())
        return (struct image){files_executable()->l_addr, (const void *)getauxval(AT_PHDR),
                              getauxval(AT_PHNUM), ""};
    struct image image = {.path = ""};
    dl_iterate_phdr(take_first, &image);
    return image;
}

const ElfW(Phdr) *image_segment(const struct image *image, uint32_t type)
{
    for (size_t i = 0; i < image->segment_count; i++)
        if (image->segments[i].p_type == type)
            return &image->segments[i];
    return NULL;
}

/* From the first segment that has all these flags to the last. They are in order of address. */
static struct code_range span_of(const struct image *image, uint32_t flags)
{
    struct code_range span = {0, 0};
    for (size_t i = 0; i < image->segment_count; i++) {
        const ElfW(Phdr) *segment = &image->segments[i];
        if (segment->p_type != PT_LOAD || (segment->p_flags & flags) != flags)
            continue;
        if (span.high == 0)
            span.low = segment->p_vaddr;
        span.high = segment->p_vaddr + segment->p_memsz;
    }
    return span;
}

struct code_range image_code(const struct image *image)
{
    return span_of(image, PF_X);
}

struct code_range image_extent(const struct image *image)
{
    struct code_range span = span_of(image, 0);
    return (struct code_range){image->bias + span.low, image->bias + span.high};
}

bool image_names(const struct image *image, const char *symbol)
{
    const char *names = dynamic_table(image_dynamic(image), DT_STRTAB, image->bias);
    size_t size = names ? dynamic_value(image_dynamic(image), DT_STRSZ) : 0;
    for (size_t at = 0; at < size; at += text_length(names + at) + 1)
        if (text_ends_with(names + at, symbol))
            return true;
    return false;
}

static struct code_range range_of(const ElfW(Phdr) *segment)
{
    return (struct code_range){segment->p_vaddr, segment->p_vaddr + segment->p_memsz};
}

const ElfW(Phdr) *image_readable_segment(const struct image *image, uintptr_t address)
{
    for (size_t i = 0; i < image->segment_count; i++) {
        const ElfW(Phdr) *segment = &image->segments[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_R) &&
            code_range_holds(range_of(segment), address))
            return segment;
    }
    return NULL;
}

struct code_range image_readable_around(const struct image *image, uintptr_t address)
{
    const ElfW(Phdr) *segment = image_readable_segment(image, address);
    return segment ? range_of(segment) : (struct code_range){0, 0};
}

bool image_can_read(const struct image *image, uintptr_t address, size_t size)
{
    struct code_range readable = image_readable_around(image, address - image->bias);
    return code_range_holds(readable, address - image->bias + size - 1);
}

bool image_can_read_slot(const struct image *image, uintptr_t slot)
{
    return slot % sizeof slot == 0 && image_can_read(image, slot, sizeof slot);
}

static bool is_readable(const struct image *image, const ElfW(Phdr) *part)
{
    return part->p_vaddr + part->p_memsz <= image_readable_around(image, part->p_vaddr).high;
}

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static const void *find_note(const struct image *image, const char *owner, uint32_t type,
                             size_t *size)
{
    for (size_t i = 0; i < image->segment_count; i++) {
        const ElfW(Phdr) *segment = &image->segments[i];
        if (segment->p_type != PT_NOTE || !is_readable(image, segment))
            continue;
        const char *notes = (const char *)(image->bias + segment->p_vaddr);
        size_t alignment = segment->p_align == 8 ? 8 : 4;
        for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
            const ElfW(Nhdr) *note = (const void *)(notes + at);
            size_t contents = round_up(at + sizeof *note + note->n_namesz, alignment);
            if (contents + note->n_descsz > segment->p_memsz)
                break;
            if (note->n_type == type && note->n_namesz == text_length(owner) + 1 &&
                text_equal((const char *)(note + 1), owner)) {
                *size = note->n_descsz;
                return notes + contents;
            }
            at = round_up(contents + note->n_descsz, alignment);
        }
    }
    return NULL;
}

const void *image_note(const struct image *image, const char *owner, uint32_t type)
{
    size_t size;
    return find_note(image, owner, type, &size);
}

const unsigned char *image_build_id(const struct image *image, size_t *size)
{
    return find_note(image, "GNU", NT_GNU_BUILD_ID, size);
}

uint64_t image_fingerprint(const struct image *image)
{
    uint64_t hash = 1;
    for (size_t i = 0; i < image->segment_count; i++)
        hash = hash_mix(hash_mix(hash, image->segments[i].p_vaddr), image->segments[i].p_memsz);
    size_t size = 0;
    const unsigned char *build_id = image_build_id(image, &size);
    return hash_bytes(hash, build_id, size);
}

const ElfW(Dyn) *image_dynamic(const struct image *image)
{
    const ElfW(Phdr) *segment = image_segment(image, PT_DYNAMIC);
    return segment ? (const void *)(image->bias + segment->p_vaddr) : NULL;
}

uintptr_t image_initialiser(const struct image *image)
{
    uintptr_t init = dynamic_value(image_dynamic(image), DT_INIT);
    uintptr_t array = dynamic_value(image_dynamic(image), DT_INIT_ARRAY);
    if (init || !array || !image_readable_segment(image, array))
        return arch_code_address(init);
    return arch_code_address(*(const uintptr_t *)(image->bias + array)) - image->bias;
}
