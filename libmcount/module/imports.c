#include "libmcount/module/imports.h"

#include "libmcount/abi/note.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/text.h"
#include "libmcount/module/files.h"
#include "libmcount/module/protection.h"
#include "libmcount/module/symbols.h"

/* Our own header, by the linker's name for it. A program's own linker script may leave it out. */
INTERNAL const ElfW(Ehdr) __ehdr_start __attribute__((weak));

void *imports_find(const char *name)
{
    const struct link_map *file = files_defining(files_executable(), name);
    while (file && !files_is_c_library(file) &&
           !symbols_address(file, "__sanitizer_set_report_path"))
        file = files_defining(file->l_next, name);
    return file ? symbols_address(file, name) : NULL;
}

static bool is_in_the_programs_name(const char *name)
{
    static const char *const names[] = {
        "__errno_location", "abort", "dlclose", "dlopen", "exit", "fork", "siglongjmp"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equal(name, names[i]))
            return true;
    return false;
}

static void bind(const struct reference *reference, void *own)
{
    if (reference->symbol->st_shndx != SHN_UNDEF ||
        ELF32_ST_TYPE(reference->symbol->st_info) != STT_FUNC ||
        is_in_the_programs_name(reference->name))
        return;
    uintptr_t function = (uintptr_t)imports_find(reference->name);
    if (function && function != *reference->slot)
        protection_store(own, reference->slot, function);
}

void imports_bind(void)
{
    static flag is_done;
    struct link_map file = {.l_addr = (uintptr_t)&__ehdr_start};
    struct image own;
    if (EXCHANGE(is_done, true) || !file.l_addr || __ehdr_start.e_type != ET_DYN ||
        !image_of_library(&own, &file) || image_note(&own, NOTE_OWNER, NOTE_RUNTIME_API))
        return;
    file.l_ld = (void *)image_dynamic(&own);
    symbols_visit_references(&file, bind, &own);
}
