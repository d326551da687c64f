#include "libmcount/base/pages.h"

#include "libmcount/base/arithmetic.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/sys.h"

#include <sys/mman.h>

/* What becomes of memory in a forked child. */
enum fate { INHERITED, WIPED, FORGOTTEN, FATES };

enum { HUGE_PAGE_BYTES = 2 << 20, LEAST_POOL_BYTES = 64 << 10, MOST_CARVED_BYTES = 512 << 10 };

/* Newer than some C libraries. */
enum { ADVISE_POPULATE_WRITE = 23, ADVISE_GUARD = 102 };

/* Each mapping has an entry while there is room. One without is only missed by pages_after_fork and
 * pages_own_after. */
enum { FREE, BEING_FILLED };

static struct mapping {
    uintptr_t start; /* or one of the above */
    size_t size, carved;
    enum fate fate;
    bool is_pool;
} mappings[4096];
static size_t mappings_used;

static struct pool {
    struct mapping *newest;
    size_t total_bytes;
} pools[FATES];

static struct mapping *aside;
static size_t page_bytes = 64 << 10;
static bool avoids_locking;

void pages_start(size_t new_page_bytes)
{
    STORE(page_bytes, new_page_bytes);
}

static size_t whole_pages(size_t size)
{
    return size + (-size & (LOAD(page_bytes) - 1));
}

static struct mapping *list(void *pages, size_t size, enum fate fate, bool is_pool)
{
    for (size_t i = 0; pages && i < COUNT_OF(mappings); i++) {
        struct mapping *mapping = &mappings[i];
        if (LOAD(mapping->start) != FREE || !SWAP_IF(mapping->start, FREE, BEING_FILLED))
            continue;
        for (size_t used; (used = LOAD(mappings_used)) <= i;)
            SWAP_IF(mappings_used, used, i + 1);
        *mapping = (struct mapping){BEING_FILLED, size, 0, fate, is_pool};
        STORE(mapping->start, (uintptr_t)pages);
        return mapping;
    }
    return NULL;
}

static bool holds(const struct mapping *mapping, const void *pages)
{
    uintptr_t start = mapping ? LOAD(mapping->start) : FREE;
    return start > BEING_FILLED && (uintptr_t)pages - start < mapping->size;
}

/* Call it before changing the mapping, so that a forked child never finds a stale entry. Returns
 * false for carved memory. */
static bool unlist(const void *pages)
{
    for (struct mapping *mapping = mappings; mapping < mappings + LOAD(mappings_used); mapping++) {
        if (mapping->is_pool && holds(mapping, pages))
            return false;
        if (LOAD(mapping->start) == (uintptr_t)pages) {
            STORE(mapping->start, FREE);
            break;
        }
    }
    return true;
}

static void *remap(void *pages, size_t size, size_t new_size)
{
    return sys_address_or_null(SYS(mremap, pages, size, new_size, MREMAP_MAYMOVE));
}

/* After mlockall, maps one page, unlocks it and grows it, so that the rest is never locked. */
static void *map_unlocked(size_t size, int flags, int fd)
{
    void *first = sys_map(NULL, 1, PROT_READ | PROT_WRITE, flags, fd);
    if (!first)
        return NULL;
    SYS(munlock, first, 1);
    void *pages = remap(first, 1, size);
    if (!pages)
        SYS(munmap, first, 1);
    return pages;
}

static void *map(void *at, size_t size, int flags, int fd)
{
    flags |= fd < 0 ? MAP_ANONYMOUS | MAP_NORESERVE : 0;
    return LOAD(avoids_locking) && !at ? map_unlocked(size, flags, fd)
                                       : sys_map(at, size, PROT_READ | PROT_WRITE, flags, fd);
}

static void *map_private(void *at, size_t size, int flags, enum fate fate)
{
    void *pages = map(at, size, MAP_PRIVATE | flags, -1);
    if (pages && fate != INHERITED)
        SYS(madvise, pages, size, MADV_WIPEONFORK);
    return pages;
}

static void *listed(void *pages, size_t size, enum fate fate)
{
    list(pages, size, fate, false);
    return pages;
}

static void *get(size_t size, enum fate fate)
{
    return listed(map_private(NULL, size, 0, fate), size, fate);
}

/* Most of a pool is never touched, and huge pages would fill that too. */
static struct mapping *new_pool(size_t size, enum fate fate)
{
    void *pages = map_private(NULL, size, 0, fate);
    struct mapping *mapping = list(pages, size, fate, true);
    if (pages && !mapping)
        SYS(munmap, pages, size);
    if (mapping && size >= MOST_CARVED_BYTES)
        SYS(madvise, pages, size, MADV_NOHUGEPAGE);
    return mapping;
}

static void *carve_from(struct mapping *mapping, size_t size)
{
    for (size_t at; mapping && size <= mapping->size - (at = LOAD(mapping->carved));)
        if (SWAP_IF(mapping->carved, at, at + size))
            return (char *)mapping->start + at;
    return NULL;
}

/* Gives the pool a mapping to follow `full`, unless another thread is first to do so. */
static bool extend(struct pool *pool, struct mapping *full, size_t size, enum fate fate)
{
    size_t bytes = whole_pages(greatest(size, LEAST_POOL_BYTES) + LOAD(pool->total_bytes) / 4);
    struct mapping *mapping = new_pool(bytes, fate);
    if (!mapping)
        return false;
    if (SWAP_IF(pool->newest, full, mapping))
        FETCH_ADD(pool->total_bytes, bytes);
    else
        SYS(munmap, EXCHANGE(mapping->start, FREE), bytes);
    return true;
}

static void *carve(size_t size, enum fate fate)
{
    struct pool *pool = &pools[fate];
    size = whole_pages(size);
    void *pages = fate == INHERITED ? NULL : carve_from(aside, size);
    while (!pages && size < MOST_CARVED_BYTES) {
        struct mapping *newest = LOAD(pool->newest);
        if (!(pages = carve_from(newest, size)) && !extend(pool, newest, size, fate))
            break;
    }
    return pages ? pages : get(size, fate);
}

void *pages_get(size_t size)
{
    return get(size, FORGOTTEN);
}

void *pages_get_for_arcs(size_t size)
{
    return carve(size, FORGOTTEN);
}

void *pages_get_wiped(size_t size)
{
    return carve(size, WIPED);
}

void *pages_get_inherited(size_t size)
{
    return get(size, INHERITED);
}

void *pages_get_for_thread(size_t size)
{
    return carve(size, INHERITED);
}

void *pages_get_for_stack(size_t size)
{
    size_t guard_bytes = LOAD(page_bytes);
    char *guard = carve(guard_bytes + size, INHERITED);
    if (guard)
        SYS(madvise, guard, guard_bytes, ADVISE_GUARD);
    return guard ? guard + guard_bytes : NULL;
}

void *pages_get_near(uintptr_t address, size_t size)
{
    return listed(map_private((void *)address, size, 0, INHERITED), size, INHERITED);
}

void *pages_get_shared(size_t size)
{
    return listed(map(NULL, size, MAP_SHARED, -1), size, INHERITED);
}

void *pages_get_of_file(int fd, size_t size)
{
    return listed(map(NULL, size, MAP_SHARED, fd), size, FORGOTTEN);
}

void pages_set_aside(void)
{
    enum { BYTES_FOR_15000_ARCS = 4 << 20 };
    aside = new_pool(BYTES_FOR_15000_ARCS, WIPED);
}

void pages_prepare(void *pages, size_t size)
{
    if (holds(aside, pages))
        return;
    if (size >= HUGE_PAGE_BYTES)
        SYS(madvise, pages, size, MADV_HUGEPAGE);
    SYS(madvise, pages, size, ADVISE_POPULATE_WRITE);
}

void *pages_grow(void *pages, size_t size, size_t new_size)
{
    unlist(pages);
    void *larger = remap(pages, size, new_size);
    list(larger ? larger : pages, larger ? new_size : size, FORGOTTEN, false);
    return larger;
}

void pages_put(void *pages, size_t size)
{
    if (pages && unlist(pages))
        SYS(munmap, pages, size);
}

void pages_drop(void *pages, size_t size)
{
    if (!holds(aside, pages))
        SYS(madvise, pages, size, MADV_DONTNEED);
}

/* Mapping anew is the surest way, since an emulator may ignore madvise. But it splits a pool's
 * mapping, so small memory is zeroed by hand. */
void pages_clear(void *pages, size_t size)
{
    if (size <= LEAST_POOL_BYTES || holds(aside, pages))
        __builtin_memset(pages, 0, size);
    else if (LOAD(avoids_locking) || !map_private(pages, size, MAP_FIXED, WIPED))
        pages_drop(pages, size);
}

void pages_after_fork(bool is_in_use)
{
    avoids_locking = false; /* locks are not inherited */
    pools[FORGOTTEN] = (struct pool){0};
    for (struct mapping *mapping = mappings; mapping < mappings + mappings_used; mapping++) {
        if (mapping->start > BEING_FILLED && mapping->fate == FORGOTTEN && !is_in_use) {
            SYS(munmap, mapping->start, mapping->size);
            mapping->start = FREE;
        }
    }
}

struct page_range pages_own_after(uintptr_t address)
{
    struct page_range first = {UINTPTR_MAX, UINTPTR_MAX};
    for (struct mapping *mapping = mappings; mapping < mappings + LOAD(mappings_used); mapping++) {
        uintptr_t start = LOAD(mapping->start), end = start + whole_pages(mapping->size);
        if (start > BEING_FILLED && end > address && start < first.start)
            first = (struct page_range){start, end};
    }
    return first;
}

void pages_adopt(struct page_range range)
{
    list((void *)range.start, range.end - range.start, INHERITED, false);
}

void pages_avoid_locking(void)
{
    STORE(avoids_locking, true);
}
