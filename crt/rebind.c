#include "crt/rebind.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"
#include "libmcount/module/image.h"

#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#define RUNTIME_NAME "libmcount.so.1"

enum { SYMBOL_SHIFT = sizeof(void *) == 8 ? 32 : 8, MOST_SHADOWED = 96 };

/* Our functions that the C library's have come before. */
struct shadowed {
    size_t count;
    struct binding {
        const char *name;
        uintptr_t theirs, ours;
    } of[MOST_SHADOWED];
};

static const void *table_in(const struct image *image, long tag)
{
    return dynamic_table(image_dynamic(image), tag, image->bias);
}

static bool executable_needs_runtime(void)
{
    struct image executable = image_of_executable();
    const char *strings = table_in(&executable, DT_STRTAB);
    const ElfW(Dyn) *entry = image_dynamic(&executable);
    for (; strings && entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && text_equal(strings + entry->d_un.d_val, RUNTIME_NAME))
            return true;
    return false;
}

static bool is_c_library(const char *path)
{
    static const char *const names[] = {"libc.so", "libpthread.so", "libdl.so", "ld-musl-"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_after(text_file_name(path), names[i]))
            return true;
    return false;
}

static bool is_runtime(const struct image *image)
{
    return code_range_holds(image_code(image), (uintptr_t)rebind_wrappers - image->bias);
}

/* Goes through the runtime's own symbols. A sanitizer or the program may come before us too, and is
 * left there. */
static void find_shadowed(const struct image *runtime, struct shadowed *shadowed)
{
    const ElfW(Sym) *symbols = table_in(runtime, DT_SYMTAB);
    const char *strings = table_in(runtime, DT_STRTAB);
    const uint32_t *hash = table_in(runtime, DT_HASH);
    for (size_t i = 0; hash && i < hash[1] && shadowed->count < MOST_SHADOWED; i++) {
        if (symbols[i].st_shndx == SHN_UNDEF || ELF32_ST_TYPE(symbols[i].st_info) != STT_FUNC)
            continue;
        const char *name = strings + symbols[i].st_name;
        uintptr_t ours = runtime->bias + symbols[i].st_value;
        void *first = dlsym(RTLD_DEFAULT, name);
        Dl_info file;
        if ((uintptr_t)first != ours && dladdr(first, &file) && is_c_library(file.dli_fname))
            shadowed->of[shadowed->count++] = (struct binding){name, (uintptr_t)first, ours};
    }
}

static int take_runtime(struct dl_phdr_info *info, size_t size, void *image)
{
    (void)size;
    *(struct image *)image = image_from_iteration(info);
    return is_runtime(image);
}

/* The loader has made the whole pages of the RELRO segment read-only. */
static void store(const struct image *image, uintptr_t *slot, uintptr_t value)
{
    const ElfW(Phdr) *segment = image_readable_segment(image, (uintptr_t)slot - image->bias);
    const ElfW(Phdr) *relro = image_segment(image, PT_GNU_RELRO);
    uintptr_t page_bytes = getauxval(AT_PAGESZ);
    uintptr_t page = (uintptr_t)slot & -page_bytes;
    uintptr_t start = relro ? image->bias + relro->p_vaddr : 0;
    bool is_protected =
        relro && page >= (start & -page_bytes) && page < ((start + relro->p_memsz) & -page_bytes);
    if (!segment || !(segment->p_flags & PF_W) ||
        (is_protected && SYS(mprotect, page, page_bytes, PROT_READ | PROT_WRITE) != 0))
        return;
    STORE(*slot, value);
    if (is_protected)
        SYS(mprotect, page, page_bytes, PROT_READ);
}

/* A slot for calls may not be bound yet. Any other is changed if it has the C library's address. */
static void rebind_table(const struct image *image, const struct shadowed *shadowed, long tag,
                         long size_tag, bool has_addends)
{
    const ElfW(Sym) *symbols = table_in(image, DT_SYMTAB);
    const char *strings = table_in(image, DT_STRTAB);
    const char *table = table_in(image, tag);
    size_t size = table && symbols && strings ? dynamic_value(image_dynamic(image), size_tag) : 0;
    for (size_t at = 0; at < size; at += has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel))) {
        const ElfW(Rel) *relocation = (const void *)(table + at);
        const ElfW(Sym) *symbol = &symbols[relocation->r_info >> SYMBOL_SHIFT];
        uintptr_t *slot = (uintptr_t *)(image->bias + relocation->r_offset);
        for (size_t i = 0; symbol != symbols && i < shadowed->count; i++)
            if (text_equal(strings + symbol->st_name, shadowed->of[i].name) &&
                symbol->st_shndx == SHN_UNDEF &&
                (tag == DT_JMPREL || *slot == shadowed->of[i].theirs))
                store(image, slot, shadowed->of[i].ours);
    }
}

static int rebind_file(struct dl_phdr_info *info, size_t size, void *shadowed)
{
    (void)size;
    struct image image = image_from_iteration(info);
    if (is_runtime(&image) || is_c_library(image.path))
        return 0;
    rebind_table(&image, shadowed, DT_JMPREL, DT_PLTRELSZ,
                 dynamic_value(image_dynamic(&image), DT_PLTREL) == DT_RELA);
    rebind_table(&image, shadowed, DT_RELA, DT_RELASZ, true);
    rebind_table(&image, shadowed, DT_REL, DT_RELSZ, false);
    return 0;
}

bool rebind_wrappers(void)
{
    static struct shadowed shadowed;
    struct image runtime;
    if (!executable_needs_runtime() || !dl_iterate_phdr(take_runtime, &runtime) || !runtime.path[0])
        return false;
    find_shadowed(&runtime, &shadowed);
    if (shadowed.count > 0)
        dl_iterate_phdr(rebind_file, &shadowed);
    return shadowed.count > 0;
}
