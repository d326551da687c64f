#include "libmcount/module/protection.h"

#include "libmcount/module/files.h"

#include <sys/auxv.h>
#include <sys/mman.h>

/* The loader has made the whole pages of the RELRO segment read-only. */
static bool is_relro(const struct image *image, uintptr_t page, uintptr_t page_bytes)
{
    const ElfW(Phdr) *relro = image_segment(image, PT_GNU_RELRO);
    uintptr_t start = relro ? image->bias + relro->p_vaddr : 0;
    return relro && page >= (start & -page_bytes) &&
           page < ((start + relro->p_memsz) & -page_bytes);
}

bool protection_set(const struct image *image, const void *start, const void *end, bool is_writable)
{
    /* This runs before our own calls are bound past other libraries. */
    __typeof__(getauxval) *ask = files_c_function("getauxval");
    __typeof__(mprotect) *protect = files_c_function("mprotect");
    const ElfW(Phdr) *segment = image_readable_segment(image, (uintptr_t)start - image->bias);
    if (!ask || !protect || !segment)
        return false;
    uintptr_t page_bytes = ask(AT_PAGESZ);
    uintptr_t page = (uintptr_t)start & -page_bytes;
    if ((segment->p_flags & PF_W) && !is_relro(image, page, page_bytes))
        return true;
    int access =
        PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0) | (is_writable ? PROT_WRITE : 0);
    return protect((void *)page, (uintptr_t)end - page, access) == 0;
}

void protection_store(const struct image *image, uintptr_t *place, uintptr_t value)
{
    if (!protection_set(image, place, place + 1, true))
        return;
    *(volatile uintptr_t *)place = value;
    protection_set(image, place, place + 1, false);
}
