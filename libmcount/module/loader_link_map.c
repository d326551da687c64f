/* Elsewhere, the list that loaders keep for debuggers. musl never unloads, so the walk is safe
 * there. An older glibc may free an entry under it, if another thread is inside dlclose. */
#include "libmcount/module/loader.h"

static const struct link_map *executable_link_map(const struct image *executable)
{
    const ElfW(Dyn) *entry = image_dynamic_entry(executable, DT_DEBUG);
    return entry && entry->d_un.d_ptr ? ((const struct r_debug *)entry->d_un.d_ptr)->r_map : NULL;
}

bool loader_find(const struct image *executable, uintptr_t address, struct image *image)
{
    const struct link_map *first = executable_link_map(executable);
    const struct link_map *nearest = NULL;
    for (const struct link_map *map = first ? first->l_next : NULL; map; map = map->l_next) {
        /* A library linked at 0 has its header at the bias, and its dynamic section after its code.
         */
        if (map->l_addr <= address && address < (uintptr_t)map->l_ld && map->l_addr != 0 &&
            (!nearest || map->l_addr > nearest->l_addr))
            nearest = map;
    }
    return nearest && image_from_header(image, (const void *)nearest->l_addr, nearest);
}
