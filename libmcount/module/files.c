#include "libmcount/module/files.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/text.h"
#include "libmcount/module/dynamic.h"
#include "libmcount/module/symbols.h"

/* Weak, for a static link. */
extern ElfW(Dyn) _DYNAMIC[] __attribute__((weak, visibility("hidden")));
#ifndef __GLIBC__
extern struct r_debug *_dl_debug_addr __attribute__((weak));
#endif

const struct link_map *files_executable(void)
{
#ifdef __GLIBC__
    return _r_debug.r_map;
#else
    return &_dl_debug_addr ? _dl_debug_addr->r_map : NULL;
#endif
}

/* Not _r_debug itself, which is only a copy if the executable uses that name. */
const struct r_debug *files_next_list(const struct r_debug *list)
{
    const struct link_map *executable = files_executable();
    const struct r_debug *first =
        executable ? (const void *)dynamic_value(executable->l_ld, DT_DEBUG) : NULL;
    if (!list || !first)
        return first;
    const struct linked_list {
        struct r_debug list;
        const struct r_debug *next; /* since version 2 */
    } *linked = (const void *)list;
    return LOAD(first->r_version) >= 2 ? LOAD(linked->next) : NULL;
}

const struct link_map *files_head(const struct link_map *file)
{
    while (file->l_prev)
        file = file->l_prev;
    return file;
}

const struct link_map *files_own(void)
{
    const struct link_map *file = files_executable();
    while (file && file->l_ld != _DYNAMIC)
        file = file->l_next;
    return file;
}

bool files_in_other_namespace(void)
{
    return files_executable() && files_executable()->l_ld && !files_own();
}

const struct link_map *files_defining(const struct link_map *file, const char *name)
{
    while (file && !symbols_next(file, name, NULL))
        file = file->l_next;
    return file;
}

bool files_is_c_library(const struct link_map *file)
{
    static const char *const names[] = {"libc.so", "libpthread.so", "libdl.so", "ld-musl-"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_after(text_file_name(file->l_name), names[i]))
            return true;
    return false;
}

void *files_c_function(const char *name)
{
    void *function = NULL;
    for (const struct link_map *file = files_executable(); file && !function; file = file->l_next)
        function = files_is_c_library(file) ? symbols_address(file, name) : NULL;
    return function;
}
