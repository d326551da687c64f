#include "tool/load/allocator.h"

#include "tool/base/text.h"
#include "tool/symbol/binary.h"

#include <string.h>

struct allocator {
    const char *symbol, *advice;
};

#define REBUILD "build it with the C library's allocator, or with one in a shared library"

/* Each allocator is recognised by a symbol that a program defines if it has it built in. */
static const struct allocator allocators[] = {
    {"je_malloc", REBUILD " (for Redis, 'make distclean; make MALLOC=libc')"},
    {"_rjem_malloc", "build it without its #[global_allocator]"},
    {"mi_malloc", REBUILD},
    {"tc_malloc", REBUILD},
    {"rpmalloc", REBUILD},
    {"dlmalloc", REBUILD},
    {"runtime.mallocgc", "use Go's own heap profile for those"},
};

static const struct allocator plain_malloc = {"malloc", REBUILD ", and with no sanitizer"};

static bool defines(const struct binary *binary, const char *wanted)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
            const char *name = elf_strptr(binary->elf, header.sh_link, symbol.st_name);
            if (symbol.st_shndx != SHN_UNDEF && name && strcmp(name, wanted) == 0)
                return true;
        }
    }
    return false;
}

/* A program's own malloc may only pass calls on, and then its blocks are recorded. */
static const struct allocator *own_allocator(const struct binary *binary, bool has_blocks)
{
    for (size_t i = 0; i < COUNT_OF(allocators); i++)
        if (defines(binary, allocators[i].symbol))
            return &allocators[i];
    return !has_blocks && defines(binary, plain_malloc.symbol) ? &plain_malloc : NULL;
}

static char *explain_program(const char *path, const struct sample_type *allocated)
{
    struct error error;
    struct binary *binary = binary_open(path, &error);
    if (!binary)
        return NULL;
    const char *name = text_file_name(path);
    const struct allocator *allocator =
        allocated ? own_allocator(binary, allocated->total > 0) : NULL;
    char *text = NULL;
    if (!allocated && !binary->has_interpreter)
        text = format_string("%s is linked statically, so its memory cannot be recorded; link it "
                             "dynamically, and use 'mcount run --alloc'",
                             name);
    else if (allocator)
        text =
            format_string("%s has an allocator of its own (%s), whose blocks are not recorded; %s",
                          name, allocator->symbol, allocator->advice);
    binary_close(binary);
    return text;
}

/* Thousands of processes may have run a few programs. Paths are interned, and each is read once. */
char *allocator_explain(const struct profile *profile)
{
    const struct sample_type *allocated = profile_find_type(profile, TYPE_ALLOC_SPACE);
    struct keys seen = {0};
    char *text = NULL;
    for (size_t i = 0; i < profile->processes.count && !text; i++) {
        const char *path = profile->processes.items[i].path;
        size_t count = seen.list.count;
        if (keys_add(&seen, &path, sizeof path) == count)
            text = explain_program(path, allocated);
    }
    keys_free(&seen);
    return text;
}
