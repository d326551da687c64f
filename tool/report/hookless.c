#include "tool/report/hookless.h"

#include "tool/base/text.h"
#include "tool/load/libraries.h"
#include "tool/symbol/code.h"
#include "tool/symbol/symbols.h"

#include <string.h>

/* The length of "libz" in "libz.so.1.2" or "libz-1.2.so", or of all of a program's name. */
static size_t unversioned_length(const char *name)
{
    size_t end = library_stem(name);
    if (end == 0)
        return strlen(name);
    end -= strlen(".so");
    for (size_t i = end; i-- > 0 && strchr("0123456789.-", name[i]);)
        end = name[i] == '.' || name[i] == '-' ? i : end;
    return end;
}

bool hookless_is_version_of(const char *a, const char *b)
{
    size_t length = unversioned_length(a);
    return !library_stem(a) == !library_stem(b) && length == unversioned_length(b) &&
           strncmp(a, b, length) == 0;
}

/* Returns NULL unless the file is still the one that ran. */
static struct binary *open_unchanged(const struct profile *profile, const char *path,
                                     const char *build_id)
{
    struct binary *binary = path ? binary_open(path, &(struct error){""}) : NULL;
    if (binary && (build_id[0] ? strcmp(binary->build_id, build_id) != 0
                               : binary->modified_ns > profile->start_ns)) {
        binary_close(binary);
        return NULL;
    }
    return binary;
}

/* The name by which `user` loads a version of the library, or NULL. It is one of its DT_NEEDED, or
 * for dlopen a string anywhere in it. */
static const char *name_in(const struct binary *user, const char *library)
{
    GElf_Shdr header;
    Elf_Scn *section = binary_section(user, ".dynamic", &header);
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry); i++) {
        const char *needed = entry.d_tag == DT_NEEDED
                                 ? elf_strptr(user->elf, header.sh_link, entry.d_un.d_val)
                                 : NULL;
        if (needed && hookless_is_version_of(text_file_name(needed), library))
            return text_file_name(needed);
    }
    section = binary_section(user, ".rodata", &header);
    data = section ? elf_getdata(section, NULL) : NULL;
    return data && data->d_buf && memmem(data->d_buf, data->d_size, library, strlen(library) + 1)
               ? library
               : NULL;
}

static bool is_in_a_command(const struct profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->processes.count; i++)
        if (strstr(profile->processes.items[i].command, name))
            return true;
    return false;
}

static struct binary *open_unseen_library(const struct profile *profile,
                                          const struct module *earlier)
{
    bool is_argument = is_in_a_command(profile, earlier->name);
    struct binary *library = NULL;
    for (size_t i = NO_MODULE + 1; i < profile->modules.count && !library; i++) {
        const struct module *module = &profile->modules.items[i];
        struct binary *user = open_unchanged(profile, module->path, module->build_id);
        if (!user)
            continue;
        const char *name = is_argument ? earlier->name : name_in(user, earlier->name);
        if (name) {
            char *path = library_find(name, &(binary_list){&user, 1, 1});
            library = open_unchanged(profile, path ? path : earlier->path, "");
            free(path);
        }
        binary_close(user);
    }
    return library;
}

static struct binary *open_successor(const struct profile *profile, const struct module *earlier)
{
    const struct module *found = NULL;
    for (size_t i = NO_MODULE + 1; i < profile->modules.count; i++) {
        const struct module *module = &profile->modules.items[i];
        if (found ? strcmp(module->name, earlier->name) == 0
                  : hookless_is_version_of(module->name, earlier->name))
            found = module;
    }
    return found                         ? open_unchanged(profile, found->path, found->build_id)
           : library_stem(earlier->name) ? open_unseen_library(profile, earlier)
                                         : NULL;
}

void hookless_add(struct keys *symbols, const struct profile *profile, const struct module *earlier)
{
    struct binary *binary = open_successor(profile, earlier);
    if (!binary)
        return;
    /* The very same build has lost nothing. */
    if (code_is_known(binary) &&
        (!earlier->build_id[0] || strcmp(binary->build_id, earlier->build_id) != 0)) {
        struct symbols all;
        symbols_read(&all, binary);
        for (size_t i = 0; i < all.list.count; i++) {
            const struct symbol *symbol = &all.list.items[i];
            if (!symbol->is_local && !symbol->is_plt && !symbols_has_hook(&all, binary, symbol))
                keys_intern(symbols, symbol->name);
        }
        symbols_free(&all);
    }
    binary_close(binary);
}
