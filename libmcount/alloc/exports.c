#include "libmcount/alloc/exports.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/text.h"
#include "libmcount/module/files.h"
#include "libmcount/module/protection.h"
#include "libmcount/module/redirect.h"
#include "libmcount/module/symbols.h"

enum { MOST_FUNCTIONS = 48 };

struct function {
    ElfW(Sym) *symbol;
    const char *name;
    size_t length;
};

/* Our functions that no other file has been seen to name. */
static struct function unused[MOST_FUNCTIONS];
static size_t unused_count;

static void list_functions(struct symbols symbols)
{
    for (ElfW(Sym) *symbol = symbols.first; symbol < symbols.end; symbol++) {
        const char *name = symbols.names + symbol->st_name;
        if (symbols_is_function(symbol) && unused_count < MOST_FUNCTIONS)
            unused[unused_count++] = (struct function){symbol, name, text_length(name)};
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

void exports_withdraw_unused(void)
{
    static flag is_done;
    const struct link_map *own = files_own();
    struct image image;
    if (!own || EXCHANGE(is_done, true) || !image_of_library(&image, own))
        return;

    struct symbols symbols = symbols_of(own);
    list_functions(symbols);
    for (const struct link_map *file = files_executable(); file; file = file->l_next)
        if (file != own)
            keep_those_named_in(file);
    if (protection_set(&image, symbols.first, symbols.end, true)) {
        for (size_t i = 0; i < unused_count; i++)
            unused[i].symbol->st_info = ELF32_ST_INFO(STB_LOCAL, STT_FUNC);
        protection_set(&image, symbols.first, symbols.end, false);
    }
}

void exports_redirect(void)
{
    static struct redirections functions;
    const struct link_map *own = files_own();
    if (!own)
        return;
    redirect_list(&functions, own, false);
    if (!redirect_would_loop(&functions, own))
        redirect_apply(&functions);
}
