#include "libmcount/base/pages.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/sys.h"

#include <sys/mman.h>

/* Enough for some 15,000 arcs, and little enough for a program that locks all its memory. */
enum { ASIDE_BYTES = 4 << 20, ASIDE_ALIGNMENT = 4096 };

static char *aside;
static size_t aside_used;

static bool is_aside(const void *pages)
{
    return aside && (uintptr_t)pages - (uintptr_t)aside < ASIDE_BYTES;
}

static void *map(void *at, size_t size, int flags)
{
    return sys_map(at, size, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS | MAP_NORESERVE, -1);
}

static void *wiped_on_fork(void *pages, size_t size)
{
    if (pages)
        SYS(madvise, pages, size, MADV_WIPEONFORK);
    return pages;
}

void *pages_get(size_t size)
{
    return wiped_on_fork(map(NULL, size, MAP_PRIVATE), size);
}

void pages_set_aside(void)
{
    aside = pages_get(ASIDE_BYTES);
}

void *pages_get_for_arcs(size_t size)
{
    size_t rounded = size + -size % ASIDE_ALIGNMENT;
    for (size_t used; aside && rounded <= ASIDE_BYTES - (used = LOAD(aside_used));)
        if (SWAP_IF(aside_used, used, used + rounded))
            return aside + used;
    return pages_get(size);
}

void *pages_get_inherited(size_t size)
{
    return map(NULL, size, MAP_PRIVATE);
}

void *pages_get_near(uintptr_t address, size_t size)
{
    return map((void *)address, size, MAP_PRIVATE);
}

void *pages_get_shared(size_t size)
{
    return map(NULL, size, MAP_SHARED);
}

void pages_prepare(void *pages, size_t size)
{
    enum { HUGE_PAGE_BYTES = 2 << 20, POPULATE_WRITE = 23 /* Linux 5.14 */ };
    if (is_aside(pages))
        return;
    if (size >= HUGE_PAGE_BYTES)
        SYS(madvise, pages, size, MADV_HUGEPAGE);
    SYS(madvise, pages, size, POPULATE_WRITE);
}

void *pages_grow(void *pages, size_t size, size_t new_size)
{
    return sys_address_or_null(SYS(mremap, pages, size, new_size, MREMAP_MAYMOVE));
}

void pages_put(void *pages, size_t size)
{
    if (pages && !is_aside(pages))
        SYS(munmap, pages, size);
}

void pages_drop(void *pages, size_t size)
{
    if (!is_aside(pages))
        SYS(madvise, pages, size, MADV_DONTNEED);
}

void pages_clear(void *pages, size_t size)
{
    if (is_aside(pages))
        __builtin_memset(pages, 0, size);
    else if (!wiped_on_fork(map(pages, size, MAP_PRIVATE | MAP_FIXED), size))
        pages_drop(pages, size);
}
