/* glibc 2.35 and later have a lookup made for signal handlers. */
#include "libmcount/arch/arch.h"
#include "libmcount/module/loader.h"

#include <dlfcn.h>

struct query {
    uintptr_t address;
    struct dl_find_object object;
    bool found;
};

static void ask(void *argument)
{
    struct query *query = argument;
    query->found = _dl_find_object((void *)query->address, &query->object) == 0;
}

bool loader_find(const struct image *executable, uintptr_t address, struct image *image)
{
    (void)executable;
    struct query query = {.address = address};
    arch_call_out(ask, &query);
    return query.found && query.object.dlfo_link_map->l_name[0] &&
           image_from_header(image, query.object.dlfo_map_start, query.object.dlfo_link_map);
}
