#include "crt/rebind.h"

#include "gmon/loadable.h"
#include "libmcount/base/text.h"
#include "libmcount/module/files.h"
#include "libmcount/module/protection.h"
#include "libmcount/module/redirect.h"
#include "libmcount/module/symbols.h"

static struct redirections functions;
static struct redirections shadowed; /* those of them that the C library has first */

static bool needs_runtime(const struct link_map *file)
{
    const char *strings = dynamic_table(file->l_ld, DT_STRTAB, file->l_addr);
    for (const ElfW(Dyn) *entry = file->l_ld; strings && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && text_equal(strings + entry->d_un.d_val, RUNTIME_FILE))
            return true;
    return false;
}

/* Only the C library is overridden. A sanitizer or the program that comes before us stays first. */
static bool is_shadowed(const char *name)
{
    const struct link_map *first = files_defining(files_executable(), name);
    return first && files_is_c_library(first);
}

/* Rebinds function pointers in a variable that a copy relocation has put in the executable. */
static void rebind_copy(const struct image *image, uintptr_t *words, size_t count)
{
    for (uintptr_t *word = words; word < words + count; word++)
        for (size_t i = 0; i < shadowed.count; i++)
            if (*word == shadowed.of[i].theirs)
                protection_store(image, word, shadowed.of[i].ours);
}

/* A slot for calls may not be bound yet. Any other is changed if it has the C library's address. */
static void rebind_reference(const struct reference *reference, void *argument)
{
    const struct image *image = argument;
    const ElfW(Sym) *symbol = reference->symbol;
    if (symbol->st_shndx != SHN_UNDEF) {
        if (reference->file == files_executable() &&
            (uintptr_t)reference->slot == image->bias + symbol->st_value)
            rebind_copy(image, reference->slot, symbol->st_size / sizeof(uintptr_t));
        return;
    }
    for (size_t i = 0; i < shadowed.count; i++)
        if (text_equal(reference->name, shadowed.of[i].name) &&
            (reference->is_call || *reference->slot == shadowed.of[i].theirs))
            protection_store(image, reference->slot, shadowed.of[i].ours);
}

static int rebind_file(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    struct image image = image_from_iteration(info);
    const struct link_map *file = files_executable();
    while (file && file->l_ld != image_dynamic(&image))
        file = file->l_next;
    if (file && file != files_own() && !files_is_c_library(file))
        symbols_visit_references(file, rebind_reference, &image);
    return 0;
}

struct rebinding rebind_start(void)
{
    const struct link_map *own = files_own();
    bool is_linked = own && needs_runtime(files_executable());
    /* __sysv_signal stands for all wrappers, since other preloaded libraries rarely define it. */
    if (!own || (is_shadowed("__sysv_signal") && !is_linked))
        return (struct rebinding){.is_guest = true};

    /* With libmcount.a, a function of the executable's may be the program's own. */
    redirect_list(&functions, own, own == files_executable());
    for (size_t i = 0; is_linked && i < functions.count; i++)
        if (is_shadowed(functions.of[i].name))
            shadowed.of[shadowed.count++] = functions.of[i];
    if (shadowed.count > 0)
        dl_iterate_phdr(rebind_file, NULL);
    if (redirect_would_loop(&functions, own))
        redirect_list(&functions, own, true);
    return (struct rebinding){.is_late = shadowed.count > 0,
                              .covers_hook = redirect_apply(&functions)};
}

void *rebind_original(const char *name)
{
    for (size_t i = 0; i < functions.count; i++)
        if (text_equal(name, functions.of[i].name))
            return (void *)functions.of[i].theirs;
    return NULL;
}
