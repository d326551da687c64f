#include "libmcount/module/redirect.h"

#include "libmcount/base/compiler.h"
#include "libmcount/module/files.h"
#include "libmcount/module/protection.h"
#include "libmcount/module/symbols.h"

void redirect_list(struct redirections *list, const struct link_map *own, bool only_hooks)
{
    struct symbols symbols = symbols_of(own);
    list->count = 0;
    for (const ElfW(Sym) *symbol = symbols.first; symbol < symbols.end; symbol++) {
        const char *name = symbols.names + symbol->st_name;
        if (!symbols_is_function(symbol) || (only_hooks && !symbols_is_hook(name)))
            continue;
        uintptr_t theirs = (uintptr_t)files_c_function(name);
        if (theirs && list->count < COUNT_OF(list->of))
            list->of[list->count++] =
                (struct redirection){name, theirs, own->l_addr + symbol->st_value};
    }
}

/* If no file after ours has the function, our wrapper takes the first of all. */
bool redirect_would_loop(const struct redirections *list, const struct link_map *own)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct link_map *next = files_defining(own->l_next, list->of[i].name);
        next = next ? next : files_defining(files_executable(), list->of[i].name);
        if (!next || !files_is_c_library(next))
            return true;
    }
    return false;
}

/* An older version of a function stays, unless it is the same code. */
static void redirect(const struct link_map *file, const struct redirection *redirection)
{
    uintptr_t current = (uintptr_t)symbols_address(file, redirection->name) - file->l_addr;
    for (ElfW(Sym) *symbol = NULL; (symbol = symbols_next(file, redirection->name, symbol));)
        if (symbol->st_value == current)
            STORE(symbol->st_value, redirection->ours - file->l_addr);
}

bool redirect_apply(const struct redirections *list)
{
    for (const struct link_map *file = files_executable(); file; file = file->l_next) {
        if (!files_is_c_library(file))
            continue;
        struct symbols symbols = symbols_of(file);
        struct image image;
        if (!image_of_library(&image, file) ||
            !protection_set(&image, symbols.first, symbols.end, true))
            return false;
        for (size_t i = 0; i < list->count; i++)
            redirect(file, &list->of[i]);
        protection_set(&image, symbols.first, symbols.end, false);
    }
    return true;
}
