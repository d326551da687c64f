/* The C library's functions to list files, search text and protect pages are not used: a sanitizer
 * replaces them, and allocates before its replacements work. */
#include "libmcount/alloc/exports.h"

#include "libmcount/base/compiler.h"

#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The list that the loader keeps for debuggers. */
#ifdef __GLIBC__
#define FIRST_FILE (_r_debug.r_map)
#else
extern struct r_debug *_dl_debug_addr;
extern ElfW(Dyn) _DYNAMIC[];
#define FIRST_FILE (_dl_debug_addr->r_map)
#endif

/* Our own header, by the linker's name for it. */
INTERNAL const ElfW(Ehdr) __ehdr_start;

enum { MOST_FUNCTIONS = 48 };

struct function {
    ElfW(Sym) *symbol;
    const char *name;
    size_t length;
};

/* Our functions that no other file has been seen to name. */
static struct function unused[MOST_FUNCTIONS];
static size_t unused_count;

static uintptr_t dynamic_value(const struct link_map *file, long tag)
{
    for (const ElfW(Dyn) *entry = file->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

static uintptr_t distance(uintptr_t a, uintptr_t b)
{
    return a > b ? a - b : b - a;
}

/* Some loaders have added the bias already. The right address is the one within the file. */
static void *dynamic_table(const struct link_map *file, long tag)
{
    uintptr_t plain = dynamic_value(file, tag);
    uintptr_t biased = plain + file->l_addr;
    uintptr_t within = (uintptr_t)file->l_ld;
    return (void *)(distance(plain, within) < distance(biased, within) ? plain : biased);
}

static void list_functions(const struct link_map *own)
{
    const uint32_t *hash_table = dynamic_table(own, DT_HASH);
    const char *names = dynamic_table(own, DT_STRTAB);
    ElfW(Sym) *symbol = dynamic_table(own, DT_SYMTAB);
    if (!hash_table || !names || !symbol)
        return;
    for (uint32_t left = hash_table[1]; left > 0 && unused_count < MOST_FUNCTIONS;
         left--, symbol++) {
        if (symbol->st_shndx == SHN_UNDEF || ELF32_ST_TYPE(symbol->st_info) != STT_FUNC)
            continue;
        struct function *function = &unused[unused_count++];
        *function = (struct function){symbol, names + symbol->st_name, 0};
        while (function->name[function->length])
            function->length++;
    }
}

/* Linkers store a name that is the end of another only once, so ends are compared. */
static bool ends_with(const char *end, size_t room, const struct function *function)
{
    size_t left = function->length;
    while (left > 0 && function->length <= room && *--end == function->name[left - 1])
        left--;
    return left == 0;
}

static void keep_those_named_in(const struct link_map *file)
{
    const char *names = dynamic_table(file, DT_STRTAB);
    size_t size = dynamic_value(file, DT_STRSZ);
    for (size_t end = 1; end < size; end++)
        for (size_t i = names[end] ? 0 : unused_count; i-- > 0;)
            if (ends_with(names + end, end, &unused[i]))
                unused[i] = unused[--unused_count];
}

/* Gives our segment that holds `address` the protection that it asks for, and `extra`. */
static bool protect(const struct link_map *own, const void *address, int extra)
{
    const ElfW(Phdr) *segment = (const void *)((const char *)&__ehdr_start + __ehdr_start.e_phoff);
    for (size_t left = __ehdr_start.e_phnum; left > 0; left--, segment++) {
        uintptr_t start = own->l_addr + segment->p_vaddr;
        if (segment->p_type != PT_LOAD || (uintptr_t)address - start >= segment->p_memsz)
            continue;
        uintptr_t before = start % getauxval(AT_PAGESZ);
        int usual = PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                    (segment->p_flags & PF_X ? PROT_EXEC : 0);
        return syscall(SYS_mprotect, start - before, before + segment->p_memsz, usual | extra) == 0;
    }
    return false;
}

void exports_withdraw_unused(void)
{
    static flag is_done;
    const struct link_map *own = FIRST_FILE;
    while (own && own->l_ld != _DYNAMIC)
        own = own->l_next;
    if (!own || EXCHANGE(is_done, true))
        return;

    list_functions(own);
    for (const struct link_map *file = FIRST_FILE; file; file = file->l_next)
        if (file != own)
            keep_those_named_in(file);
    int errno_before = errno;
    if (protect(own, dynamic_table(own, DT_SYMTAB), PROT_WRITE)) {
        for (size_t i = 0; i < unused_count; i++)
            unused[i].symbol->st_info = ELF32_ST_INFO(STB_LOCAL, STT_FUNC);
        protect(own, dynamic_table(own, DT_SYMTAB), 0);
    }
    errno = errno_before;
}
