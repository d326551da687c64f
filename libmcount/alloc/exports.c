/* The C library's functions to list files, search text and protect pages are not used: a sanitizer
 * replaces them, and allocates before its replacements work. */
#include "libmcount/alloc/exports.h"

#include "libmcount/base/compiler.h"
#include "libmcount/module/dynamic.h"

#include <errno.h>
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

static void list_functions(const struct link_map *own)
{
    const uint32_t *hash_table = dynamic_table(own->l_ld, DT_HASH, own->l_addr);
    const char *names = dynamic_table(own->l_ld, DT_STRTAB, own->l_addr);
    ElfW(Sym) *symbol = dynamic_table(own->l_ld, DT_SYMTAB, own->l_addr);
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
    const char *names = dynamic_table(file->l_ld, DT_STRTAB, file->l_addr);
    size_t size = dynamic_value(file->l_ld, DT_STRSZ);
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
    if (protect(own, dynamic_table(own->l_ld, DT_SYMTAB, own->l_addr), PROT_WRITE)) {
        for (size_t i = 0; i < unused_count; i++)
            unused[i].symbol->st_info = ELF32_ST_INFO(STB_LOCAL, STT_FUNC);
        protect(own, dynamic_table(own->l_ld, DT_SYMTAB, own->l_addr), 0);
    }
    errno = errno_before;
}
