#include "libmcount/module/module.h"

#include "libmcount/abi/note.h"
#include "libmcount/base/hash.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/text.h"
#include "libmcount/module/loader.h"
#include "libmcount/module/path.h"

#include <limits.h>
#include <sys/auxv.h>

/* Frame ids are handed out in units, so that a table can say whose each one is. */
enum {
    UNIT_BITS = 18,
    UNITS = FRAME_FIRST_GENERATED >> UNIT_BITS,
    FIRST_UNIT = FRAME_FIRST_CODE >> UNIT_BITS
};

static struct module *first, *owners[UNITS];
static struct module *recent[251]; /* by fingerprint */
static size_t units_used = FIRST_UNIT;
static size_t page_bytes;

/* Files that are never unloaded. The loader may not list the first two. The others are in most
 * stacks, and asking the loader takes time. */
enum { EXECUTABLE, VDSO, LIBC, RUNTIME, LASTING_FILES };

static struct lasting_file {
    struct image image;
    struct module *module;
} lasting[LASTING_FILES];

/* The first ones are static, so that a process that is out of memory still knows its libraries. */
static struct module *allocate(size_t size)
{
    static _Alignas(max_align_t) char pool[32 << 10];
    static size_t used;
    size += -size % _Alignof(max_align_t);
    size_t at = LOAD(used) < sizeof pool ? FETCH_ADD(used, size) : sizeof pool;
    return at + size <= sizeof pool ? (void *)(pool + at) : pages_get_inherited(size);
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

static void describe(struct module *module, const struct image *image)
{
    module->code = image_code(image);
    module->profiler_code = find_profiler_code(image);
    module->first_bias = image->bias;
    module->fingerprint = image_fingerprint(image);
    uintptr_t initialiser = image_initialiser(image);
    module->outside = code_range_holds(module->code, initialiser) ? initialiser : 0;
    for (size_t i = 0; i < image->segment_count && module->segment_count < MODULE_SEGMENTS; i++) {
        const ElfW(Phdr) *segment = &image->segments[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
            module->segments[module->segment_count++] =
                (struct code_segment){{segment->p_vaddr, segment->p_vaddr + segment->p_memsz},
                                      segment->p_offset & -page_bytes};
    }
    size_t size = 0;
    const unsigned char *build_id = image_build_id(image, &size);
    module->build_id_size = size <= MODULE_BUILD_ID_BYTES ? size : 0;
    for (size_t i = 0; i < module->build_id_size; i++)
        module->build_id[i] = build_id[i];
    sys_describe(image->path, 0, &module->file);
}

static void give_frames(struct module *module)
{
    size_t units = ((module->code.high - module->code.low) >> UNIT_BITS) + 1;
    size_t unit = LOAD(units_used) + units <= UNITS ? FETCH_ADD(units_used, units) : UNITS;
    if (unit + units > UNITS)
        return;
    module->first_frame = (frame_id)unit << UNIT_BITS;
    for (; units > 0; units--)
        STORE(owners[unit++], module);
}

static struct module *make(const struct image *image)
{
    static uint32_t count;
    struct module facts = {.number = FETCH_ADD(count, 1)};
    describe(&facts, image);
    char buffer[PATH_MAX];
    struct text path = text_in(buffer, sizeof buffer);
    if (image->segments == lasting[VDSO].image.segments)
        text_add(&path, "[vdso]");
    else
        path_of_image(&path, image, segment_pages(&facts.segments[0], image->bias));

    size_t given_size = text_length(image->path) + 1;
    struct module *module = allocate(sizeof *module + given_size + path.length + 1);
    if (!module)
        return NULL;
    *module = facts;
    char *strings = (char *)(module + 1);
    module->given_path = __builtin_memcpy(strings, image->path, given_size);
    module->path = __builtin_memcpy(strings + given_size, buffer, path.length + 1);
    module->name = text_file_name(module->given_path);
    give_frames(module);
    return module;
}

static bool has_path(struct module *module, const char *path)
{
    if (text_equal(module->given_path, path))
        return true;
    struct sys_file file;
    uint64_t hash = hash_bytes(1, path, text_length(path));
    if (LOAD(module->alias) != hash &&
        !(text_equal(module->name, text_file_name(path)) && sys_describe(path, 0, &file) == 0 &&
          sys_same_file(&file, &module->file)))
        return false;
    STORE(module->alias, hash);
    return true;
}

bool module_is(struct module *module, const struct image *image)
{
    return module->fingerprint == image_fingerprint(image) && has_path(module, image->path);
}

/* If two threads add the same file at once, the second finds the first's and leaves its own. */
struct module *modules_intern(const struct image *image)
{
    uint64_t fingerprint = image_fingerprint(image);
    struct module **hint = &recent[(uint32_t)fingerprint % COUNT_OF(recent)];
    struct module *module = LOAD(*hint);
    struct module *made = NULL;
    for (struct module **link = &first;
         !module || module->fingerprint != fingerprint || !has_path(module, image->path);
         link = &module->next) {
        if (!LOAD(*link) && (made || (made = make(image))))
            SWAP_IF(*link, NULL, made);
        if (!(module = LOAD(*link)))
            return NULL;
    }
    STORE(*hint, module);
    return module;
}

static struct image find_vdso(void)
{
    const char *header = (const char *)getauxval(AT_SYSINFO_EHDR);
    struct image image = {.path = ""};
    if (!header || !image_from_header(&image, header, &(struct link_map){.l_name = ""}))
        return image;
    const ElfW(Phdr) *segment = image_segment(&image, PT_LOAD);
    image.bias = (uintptr_t)header - (segment ? segment->p_vaddr : 0);
    return image;
}

static int take_caller(struct dl_phdr_info *info, size_t size, void *address)
{
    (void)info;
    (void)size;
    *(uintptr_t *)address = (uintptr_t)__builtin_return_address(0);
    return 1;
}

static uintptr_t loader_entry;

bool modules_is_loader_entry(uintptr_t address)
{
    enum { ENTRY_BYTES = 128 };
    return loader_entry && address - loader_entry < ENTRY_BYTES;
}

void modules_start(void)
{
    const ElfW(Ehdr) *loader = (const void *)getauxval(AT_BASE);
    loader_entry = loader ? arch_code_address((uintptr_t)loader + loader->e_entry) : 0;
    page_bytes = getauxval(AT_PAGESZ);
    lasting[EXECUTABLE].image = image_of_executable();
    lasting[EXECUTABLE].image.path = "";
    lasting[EXECUTABLE].module = modules_intern(&lasting[EXECUTABLE].image);
    lasting[VDSO].image = find_vdso();
    if (lasting[VDSO].image.segments)
        lasting[VDSO].module = modules_intern(&lasting[VDSO].image);
    uintptr_t in_libc = 0;
    dl_iterate_phdr(take_caller, &in_libc);
    lasting[LIBC].module = modules_find(in_libc, &lasting[LIBC].image);
    lasting[RUNTIME].module = modules_find((uintptr_t)modules_start, &lasting[RUNTIME].image);
    for (const struct lasting_file *file = lasting; file < lasting + LASTING_FILES; file++) {
        if (file->module) {
            file->module->bias = file->image.bias;
            file->module->is_placed = file->module->is_lasting = file->module->reports_unloading =
                true;
        }
    }
    uintptr_t entry = arch_code_address(getauxval(AT_ENTRY));
    if (module_holds(first, entry))
        first->outside = entry - first->bias;
    tally_reserve(&first->samples);
}

struct module *modules_executable(void)
{
    return first;
}

size_t modules_page_bytes(void)
{
    return page_bytes;
}

void module_add_build_id(struct text *text, const struct module *module)
{
    for (size_t i = 0; i < module->build_id_size; i++)
        text_add(text, "%llx%llx", module->build_id[i] / 16ULL, module->build_id[i] % 16ULL);
}

const struct module *modules_c_library(void)
{
    return lasting[LIBC].module ? lasting[LIBC].module : first;
}

const struct module *modules_vdso(void)
{
    return lasting[VDSO].module;
}

struct module *modules_at(uintptr_t address)
{
    struct module *module = first;
    while (module && !module_holds(module, address))
        module = LOAD(module->next);
    return module;
}

struct module *modules_find_lasting(uintptr_t address, struct image *image)
{
    for (const struct lasting_file *file = lasting; file < lasting + LASTING_FILES; file++) {
        if (file->module && code_range_holds(file->module->code, address - file->image.bias)) {
            *image = file->image;
            return file->module;
        }
    }
    return NULL;
}

struct module *modules_find(uintptr_t address, struct image *image)
{
    struct module *module = modules_find_lasting(address, image);
    if (module)
        return module;
    if (loader_find(&lasting[EXECUTABLE].image, address, image) &&
        code_range_holds(image_code(image), address - image->bias))
        return modules_intern(image);
    *image = (struct image){0};
    return NULL;
}

const struct module *modules_of_frame(frame_id frame)
{
    return frame < FRAME_FIRST_GENERATED ? LOAD(owners[frame >> UNIT_BITS]) : NULL;
}
