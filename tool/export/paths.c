#include "tool/export/paths.h"

int32_t paths_add(struct paths *paths, const struct profile *profile, struct stack stack)
{
    int32_t number = NO_PATH;
    for (size_t i = stack.depth; i-- > 0;) {
        const struct frame *frame = &profile->frames.items[stack.frames[i]];
        struct site site = {frame->file, frame->function, frame->line, frame->is_inlined};
        struct path path = {number, keys_add(&paths->sites, &site, sizeof site)};
        number = (int32_t)keys_add(&paths->paths, &path, sizeof path);
    }
    return number;
}

const struct site *paths_site(const struct paths *paths, uint32_t site)
{
    return keys_get(&paths->sites, site);
}

const struct path *paths_path(const struct paths *paths, uint32_t path)
{
    return keys_get(&paths->paths, path);
}

void paths_free(struct paths *paths)
{
    keys_free(&paths->sites);
    keys_free(&paths->paths);
}
