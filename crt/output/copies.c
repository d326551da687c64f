#include "crt/output/copies.h"

#include "crt/output/file.h"
#include "crt/output/run_files.h"
#include "gmon/run_folder.h"
#include "libmcount/base/arithmetic.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/run_status.h"
#include "libmcount/base/text.h"
#include "libmcount/module/module.h"
#include "libmcount/profile/snapshot.h"
#include "libmcount/thread/recording.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>

enum { REMAP_AND_KEEP = 4 }; /* MREMAP_DONTUNMAP, which older headers lack */
enum { START_BYTES = 2048 }; /* of a file; they have its layout and its build id */
enum { MOST_BYTES_IN_ADVANCE = 64 << 20, MOST_NEEDED_FILES = 64 };

struct contents {
    const void *data;
    size_t size;
};

/* NULL if the start of the file is not in memory. */
static const ElfW(Ehdr) *header_of(const struct image *image, size_t *loaded_bytes)
{
    const ElfW(Phdr) *first = image_segment(image, PT_LOAD);
    if (!first || first->p_offset != 0 || !(first->p_flags & PF_R))
        return NULL;
    *loaded_bytes = first->p_filesz;
    return (const void *)(image->bias + first->p_vaddr);
}

/* The table of sections comes last, unless a tool such as patchelf has added a segment. */
static size_t size_of_file(const struct image *image, const ElfW(Ehdr) *header)
{
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    for (size_t i = 0; i < image->segment_count; i++)
        size = greatest(size, image->segments[i].p_offset + image->segments[i].p_filesz);
    return size;
}

static bool is_at(const char *path, const ElfW(Ehdr) *header, size_t loaded_bytes)
{
    char start[START_BYTES];
    size_t size = least(loaded_bytes, sizeof start);
    int descriptor = sys_open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    bool is_same = SYS(read, descriptor, start, size) == (long)size;
    SYS(close, descriptor);
    for (size_t i = 0; is_same && i < size; i++)
        is_same = start[i] == ((const char *)header)[i];
    return is_same;
}

/* Whether a page that has just been read is the file's own, and not one that the process changed.
 */
static bool is_file_page(uintptr_t page_number)
{
    enum { FILE_PAGE_BIT = 61 };
    uint64_t entry = 0;
    int descriptor = sys_open("/proc/thread-self/pagemap", O_RDONLY);
    if (descriptor < 0)
        return false;
    if (SYS(lseek, descriptor, page_number * sizeof entry, SEEK_SET) >= 0)
        SYS(read, descriptor, &entry, sizeof entry);
    SYS(close, descriptor);
    return entry >> FILE_PAGE_BIT & 1;
}

static int produce(gmon_sink *sink, void *sink_context, void *context)
{
    const struct contents *contents = context;
    return sink(sink_context, contents->data, contents->size);
}

/* The loader maps only a part of the file, and no path may lead to the rest. So the mapping of the
 * first page is doubled, and the new one grown to the whole file. That empties the old one, which
 * then reads the page from the file again. */
static void write_whole_file(const char *path, const ElfW(Ehdr) *header, size_t size)
{
    size_t page_bytes = modules_page_bytes();
    if (!is_file_page((uintptr_t)header / page_bytes))
        return;
    void *page = sys_address_or_null(
        SYS(mremap, header, page_bytes, page_bytes, MREMAP_MAYMOVE | REMAP_AND_KEEP, 0));
    void *whole =
        page ? sys_address_or_null(SYS(mremap, page, page_bytes, size, MREMAP_MAYMOVE)) : NULL;
    if (whole)
        file_write(path, &(struct file_contents){produce, &(struct contents){whole, size}}, true);
    if (page)
        SYS(munmap, whole ? whole : page, whole ? size : page_bytes);
}

/* A file that is at its path needs no copy, unless it is being closed and may go at any moment. */
static bool needs_copy(const struct module *module, size_t size, bool is_at_path, bool is_closing)
{
    bool is_systems = text_after(module->path, "/usr/lib") || text_after(module->path, "/lib");
    return !is_at_path || (is_closing && !is_systems && size <= MOST_BYTES_IN_ADVANCE);
}

static void copy_if_needed(const struct module *module, const struct image *image, bool is_closing)
{
    static char copy[PATH_MAX];
    size_t loaded_bytes;
    const ElfW(Ehdr) *header = module == modules_vdso() ? NULL : header_of(image, &loaded_bytes);
    struct text path = text_in(copy, sizeof copy);
    text_add(&path, "%s../" RUN_COPY "%llx-", run_status_folder(), run_copy_hash(module->path));
    module_add_build_id(&path, module);
    if (!header || path.cut)
        return;
    size_t size = size_of_file(image, header);
    if (sys_describe(copy, 0, &(struct sys_file){0}) != 0) {
        if (needs_copy(module, size, is_at(module->path, header, loaded_bytes), is_closing) &&
            !run_files_may_be_forbidden())
            write_whole_file(copy, header, size);
    } else if (!module->build_id_size && !is_at(copy, header, loaded_bytes)) {
        SYS(close, sys_open(copy, O_WRONLY | O_TRUNC));
    }
}

static void copy_loaded(void *unused)
{
    (void)unused;
    for (const struct module *module = modules_executable(); module; module = LOAD(module->next)) {
        struct image image;
        uintptr_t bias = LOAD(module->is_placed) ? LOAD(module->bias) : module->first_bias;
        if (modules_find(bias + module->code.low, &image) == module)
            copy_if_needed(module, &image, false);
    }
}

void copies_make_at_end(void)
{
    if (!run_status_folder() || !recording_pin_libraries())
        return;
    own_stack_call(copy_loaded, NULL);
    recording_unpin_libraries();
}

static void copy_unloading(void *image)
{
    for (struct module *module = modules_executable(); module; module = LOAD(module->next))
        if (!module->is_lasting && module_is(module, image))
            copy_if_needed(module, image, true);
}

/* A library and those that it needs. Its handle keeps them all loaded. */
struct family {
    struct image images[MOST_NEEDED_FILES];
    size_t count;
    const ElfW(Dyn) *wanted_section; /* of the file to add next; or NULL, and then: */
    const char *wanted_name;
};

static int add_if_wanted(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct family *family = context;
    struct image image = image_from_iteration(info);
    if (family->wanted_section
            ? image_dynamic(&image) != family->wanted_section
            : !text_equal(text_file_name(image.path), text_file_name(family->wanted_name)))
        return 0;
    bool is_new = family->count < MOST_NEEDED_FILES;
    for (size_t i = 0; i < family->count; i++)
        is_new &= family->images[i].segments != image.segments;
    if (is_new)
        family->images[family->count++] = image;
    return 1;
}

/* The loader's lock is not held while a copy is written, since a child that another thread forked
 * meanwhile would have it locked for good. */
void copies_make_before_unloading(const struct link_map *library)
{
    if (!run_status_folder() || run_files_may_be_forbidden())
        return;
    struct family family = {.wanted_section = library->l_ld};
    dl_iterate_phdr(add_if_wanted, &family);
    family.wanted_section = NULL;
    for (size_t i = 0; i < family.count; i++) {
        const ElfW(Dyn) *entry = image_dynamic(&family.images[i]);
        const char *names = dynamic_table(entry, DT_STRTAB, family.images[i].bias);
        for (; names && entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag != DT_NEEDED)
                continue;
            family.wanted_name = names + entry->d_un.d_val;
            dl_iterate_phdr(add_if_wanted, &family);
        }
        snapshot_lock();
        own_stack_call(copy_unloading, &family.images[i]);
        snapshot_unlock();
    }
}
