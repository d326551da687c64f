#include "tool/symbol/debug_file.h"

#include "tool/base/text.h"
#include "tool/symbol/expand.h"
#include "tool/symbol/fetch.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_ROOT "/usr/lib/debug"

/* What tells the right file from one of another build. */
struct wanted {
    const char *id; /* in hexadecimal; "" if only the checksum is known */
    GElf_Word checksum;
};

/* The file that dwz shares among binaries. */
struct shared_link {
    const char *path; /* "" in the shared file itself */
    char *id;         /* for free(); NULL if there is no link */
};

/* The section has a version, a flag, the path, the length of the id, and the id. */
static struct shared_link read_debug_sup(Elf *elf)
{
    enum { PATH_AT = 3 };
    GElf_Shdr header;
    Elf_Data *data = elf_getdata(binary_section_of_elf(elf, ".debug_sup", &header), NULL);
    if (!data || !data->d_buf || data->d_size <= PATH_AT)
        return (struct shared_link){0};
    const char *path = (const char *)data->d_buf + PATH_AT;
    size_t id_at = strnlen(path, data->d_size - PATH_AT) + 2;
    if (PATH_AT + id_at > data->d_size)
        return (struct shared_link){0};
    return (struct shared_link){path,
                                binary_hexadecimal(path + id_at, data->d_size - PATH_AT - id_at)};
}

static bool is_wanted(Elf *candidate, struct wanted wanted)
{
    if (!wanted.id[0]) {
        size_t size = 0;
        const char *bytes = elf_rawfile(candidate, &size);
        return bytes && crc32_z(0, (const unsigned char *)bytes, size) == wanted.checksum;
    }
    char *build_id = binary_build_id(candidate);
    struct shared_link own = read_debug_sup(candidate);
    bool is_same =
        strcmp(build_id, wanted.id) == 0 || (own.id && !own.path[0] && !strcmp(own.id, wanted.id));
    free(own.id);
    free(build_id);
    return is_same;
}

/* Returns the first of the files that is the wanted one, or else that from a debuginfod server, and
 * sets `*found`, for free(). A path may be NULL. It frees the paths. */
static Elf *open_first(const struct binary *binary, char *const *paths, size_t count,
                       struct wanted wanted, char **found)
{
    Elf *elf = NULL;
    for (size_t i = 0; i < count + !elf; i++) {
        char *path = i < count ? paths[i] : fetch_file(FETCH_DEBUG_FILE, wanted.id, binary->path);
        int descriptor;
        if (!elf && path && strcmp(path, binary->path) != 0 &&
            (elf = binary_open_elf(path, &descriptor, &(struct stat){0}, &(struct error){""}))) {
            if (is_wanted(elf, wanted)) {
                elf_cntl(elf, ELF_C_FDREAD);
                *found = copy_string(path);
            } else {
                warn("%s: not used: it is the debug file of another build of %s", path,
                     binary->path);
                elf_end(elf);
                elf = NULL;
            }
            close(descriptor);
        }
        free(path);
    }
    return elf;
}

static char *path_by_id(const char *id)
{
    return id[0] ? format_string(DEBUG_ROOT "/.build-id/%.2s/%s.debug", id, id + 2) : NULL;
}

static int folder_length(const char *path)
{
    return (int)(text_file_name(path) - path);
}

static Dwarf *open_dwarf(struct binary *binary, Elf *elf, const char *path)
{
    struct error error;
    if (expand_sections(binary, elf, &error))
        return dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    warn("%s: no lines or inlined functions, since its debug data is corrupt: %s", path,
         error.cause);
    binary->has_unread_debug_data = true;
    return NULL;
}

/* A relative link starts in the folder where the file with the link really is. */
static void read_shared_part(struct binary *binary, Elf *elf, const char *path)
{
    struct shared_link link = read_debug_sup(elf);
    const void *id;
    ssize_t size = link.id ? 0 : dwelf_dwarf_gnu_debugaltlink(binary->dwarf, &link.path, &id);
    if (size > 0)
        link.id = binary_hexadecimal(id, (size_t)size);
    char *real = link.id ? realpath(path, NULL) : NULL;
    if (real) {
        char *paths[] = {path_by_id(link.id),
                         format_string("%.*s%s", link.path[0] == '/' ? 0 : folder_length(real),
                                       real, link.path)};
        char *found = NULL;
        binary->shared_elf =
            open_first(binary, paths, COUNT_OF(paths), (struct wanted){link.id, 0}, &found);
        if (found && (binary->shared_dwarf = open_dwarf(binary, binary->shared_elf, found)))
            dwarf_setalt(binary->dwarf, binary->shared_dwarf);
        else if (!found)
            warn("%s: inlined functions may have no names, since dwz moved part of its debug data "
                 "to %s, which is missing; put that file back, and record again",
                 path, link.path);
        free(found);
    }
    free(real);
    free(link.id);
}

static void read_dwarf(struct binary *binary, Elf *elf, const char *path)
{
    binary->dwarf = open_dwarf(binary, elf, path);
    if (binary->dwarf)
        read_shared_part(binary, elf, path);
}

static void read_separate_file(struct binary *binary, const char *debug_path)
{
    struct wanted wanted = {binary->build_id, 0};
    const char *link = dwelf_elf_gnu_debuglink(binary->elf, &wanted.checksum);
    const char *path = binary->path;
    int folder = folder_length(path);
    char *paths[] = {
        debug_path ? copy_string(debug_path) : NULL,
        path_by_id(wanted.id),
        link ? format_string("%.*s%s", folder, path, link) : NULL,
        link ? format_string("%.*s.debug/%s", folder, path, link) : NULL,
        link ? format_string(DEBUG_ROOT "%.*s%s", folder, path, link) : NULL,
    };
    char *found = NULL;
    binary->debug_elf = open_first(binary, paths, COUNT_OF(paths), wanted, &found);
    if (found)
        read_dwarf(binary, binary->debug_elf, found);
    free(found);
}

void debug_file_read(struct binary *binary, const char *debug_path)
{
    GElf_Shdr header;
    struct error error;
    if (binary_section(binary, ".debug_info", &header) ||
        binary_section(binary, ".zdebug_info", &header))
        read_dwarf(binary, binary->elf, binary->path);
    if (!binary->dwarf)
        read_separate_file(binary, debug_path);
    if (!binary->debug_elf && !expand_mini_debug_data(binary, &error))
        warn("%s: the names in its .gnu_debugdata are not used, since %s", binary->path,
             error.cause);
    /* A profile may have more modules than a process may have descriptors. */
    elf_cntl(binary->elf, ELF_C_FDREAD);
    close(binary->descriptor);
    binary->descriptor = -1;
}

void debug_file_explain_split(const struct binary *binary, Dwarf_Die *skeleton)
{
    Dwarf_Attribute value;
    const char *part = dwarf_formstring(dwarf_attr(skeleton, DW_AT_dwo_name, &value));
    if (!part)
        part = dwarf_formstring(dwarf_attr(skeleton, DW_AT_GNU_dwo_name, &value));
    char *package = format_string("%s.dwp", binary->path);
    if (access(package, F_OK) == 0)
        warn("%s: inlined functions are not shown, since this file is from another build or "
             "mcount's libdw is older than 0.191; keep the .dwo files or build without "
             "-gsplit-dwarf, and record again",
             package);
    else
        warn("%s: inlined functions are not shown, since %s is missing, unreadable or from another "
             "build; keep the .dwo files or build without -gsplit-dwarf, and record again",
             binary->path, part ? part : "a .dwo file");
    free(package);
}
