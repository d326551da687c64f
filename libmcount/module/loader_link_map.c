/* Elsewhere, the list that loaders keep for debuggers. An entry has a file's bias and its dynamic
 * section, but not its extent: the header need not be at the bias, nor the code before that
 * section.
 *
 * musl never unloads. An older glibc may be unloading some other file meanwhile. It unmaps that
 * file, takes its entry off the list, and then frees the entry. So each link is checked after it
 * has been followed, and the kernel is asked before a file is read. */
#include "libmcount/base/compiler.h"
#include "libmcount/base/sys.h"
#include "libmcount/module/loader.h"

enum { SMALLEST_PAGE = 4096, MOST_TRIES = 100, MOST_PAGES_SEARCHED = 1 << 18 };

static bool is_unreadable(uintptr_t address)
{
    return sys_try_address(address) == -EFAULT;
}

/* An address is in one of the two files whose dynamic sections are nearest, or in the loader: the
 * kernel leaves the gap between its segments free for other files. These are copies of their
 * entries; l_ld is NULL if there is no such file. */
struct neighbours {
    struct link_map above, below, loader;
};

/* False if the list changed on the way. */
static bool find_neighbours(const struct r_debug *list, uintptr_t address, struct neighbours *found)
{
    *found = (struct neighbours){{0}, {0}, {0}};
    const struct link_map *previous = list->r_map;
    for (const struct link_map *map = LOAD(previous->l_next); map;) {
        struct link_map copy = {map->l_addr, map->l_name, map->l_ld, map->l_next, map->l_prev};
        FULL_FENCE();
        if (copy.l_prev != previous || LOAD(previous->l_next) != map)
            return false;
        bool is_above = (uintptr_t)copy.l_ld > address;
        struct link_map *side = is_above ? &found->above : &found->below;
        if (copy.l_ld && (!side->l_ld || is_above == (copy.l_ld < side->l_ld)))
            *side = copy;
        if (copy.l_addr == list->r_ldbase)
            found->loader = copy;
        previous = map;
        map = copy.l_next;
    }
    return true;
}

/* Linkers put the tables of symbols right behind the header, unless a tool has moved them since. */
static uintptr_t lowest_known_address(const struct link_map *map)
{
    static const long tags[] = {DT_HASH, DT_GNU_HASH, DT_SYMTAB, DT_VERSYM,
                                DT_RELA, DT_REL,      DT_JMPREL};
    uintptr_t lowest = (uintptr_t)map->l_ld;
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        uintptr_t address = (uintptr_t)dynamic_table(map->l_ld, tags[i], map->l_addr);
        lowest = address && address < lowest ? address : lowest;
    }
    return lowest;
}

static bool is_header_of(const struct link_map *map, uintptr_t page, struct image *image)
{
    if (is_unreadable(page) || !image_from_header(image, (const void *)page, map) ||
        is_unreadable((uintptr_t)image->segments & -sizeof(uint32_t)))
        return false;
    const ElfW(Phdr) *dynamic = image_segment(image, PT_DYNAMIC);
    return dynamic && map->l_addr + dynamic->p_vaddr == (uintptr_t)map->l_ld;
}

/* A file that does not hold the address may be unmapped between the check and the read. So on glibc
 * a file is read only if the address lies between its bias and its dynamic section. Only lld's -z
 * rodynamic puts code behind that section, and such an old glibc cannot load it. */
static bool may_read(const struct link_map *map, uintptr_t address)
{
#ifdef __GLIBC__
    return address - map->l_addr < (uintptr_t)map->l_ld - map->l_addr;
#else
    (void)map, (void)address;
    return true;
#endif
}

static bool read_if_it_holds(const struct link_map *map, uintptr_t address, struct image *image)
{
    if (!map->l_ld || !may_read(map, address) || is_unreadable((uintptr_t)map->l_ld))
        return false;
    uintptr_t page = lowest_known_address(map) & -SMALLEST_PAGE;
    for (int pages = 0; !is_header_of(map, page, image); pages++, page -= SMALLEST_PAGE)
        if (page == map->l_addr || pages == MOST_PAGES_SEARCHED)
            return false;
    return code_range_holds(image_code(image), address - image->bias);
}

bool loader_find(const struct image *executable, uintptr_t address, struct image *image)
{
    const struct r_debug *list = (const void *)dynamic_value(image_dynamic(executable), DT_DEBUG);
    struct neighbours near;
    for (int tries = 0; list && list->r_map && tries < MOST_TRIES; tries++)
        if (find_neighbours(list, address, &near))
            return read_if_it_holds(&near.above, address, image) ||
                   read_if_it_holds(&near.below, address, image) ||
                   read_if_it_holds(&near.loader, address, image);
    return false;
}
