#include "tool/symbol/debug_file.h"

#include "tool/base/text.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_ROOT "/usr/lib/debug"

enum { COMPRESSED_WITH_ZSTD = 2 }; /* ELFCOMPRESS_ZSTD, which older headers lack */

/* libdw would pass over a section that it cannot expand, and read the others. */
static bool expand_sections(Elf *elf, const char *path)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Chdr header;
        if (!gelf_getchdr(section, &header) || elf_compress(section, 0, 0) >= 0)
            continue;
        if (header.ch_type == COMPRESSED_WITH_ZSTD)
            warn("%s: no lines or inlined functions, since this libelf cannot read debug data that "
                 "is compressed with zstd; run 'objcopy --decompress-debug-sections' on the file, "
                 "and record again",
                 path);
        else
            warn("%s: no lines or inlined functions, since its debug data is corrupt: %s", path,
                 elf_errmsg(-1));
        return false;
    }
    return true;
}

static void open_dwarf(struct binary *binary, Elf *elf, const char *path)
{
    if (!expand_sections(elf, path)) {
        binary->has_unread_debug_data = true;
        return;
    }
    binary->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    const char *shared;
    const void *build_id;
    if (binary->dwarf && dwelf_dwarf_gnu_debugaltlink(binary->dwarf, &shared, &build_id) > 0 &&
        !dwarf_getalt(binary->dwarf))
        warn("%s: inlined functions may have no names, since dwz moved part of its debug data to "
             "%s, which is missing; put that file back, and record again",
             path, shared);
}

static bool is_debug_file_of(const struct binary *binary, Elf *candidate, GElf_Word checksum)
{
    if (!binary->build_id[0]) {
        size_t size = 0;
        const char *bytes = elf_rawfile(candidate, &size);
        return bytes && crc32_z(0, (const unsigned char *)bytes, size) == checksum;
    }
    char *build_id = binary_build_id(candidate);
    bool is_same = strcmp(build_id, binary->build_id) == 0;
    free(build_id);
    return is_same;
}

/* Frees `path`. */
static void try_debug_file(struct binary *binary, char *path, GElf_Word checksum)
{
    int descriptor;
    struct stat status;
    struct error error;
    bool is_wanted = !binary->debug_elf && strcmp(path, binary->path) != 0;
    Elf *elf = is_wanted ? binary_open_elf(path, &descriptor, &status, &error) : NULL;
    if (elf) {
        if (is_debug_file_of(binary, elf, checksum)) {
            binary->debug_elf = elf;
            open_dwarf(binary, elf, path);
            elf_cntl(elf, ELF_C_FDREAD);
        } else {
            warn("%s: not used: it is the debug file of another build of %s", path, binary->path);
            elf_end(elf);
        }
        close(descriptor);
    }
    free(path);
}

static void find_debug_file(struct binary *binary)
{
    const char *id = binary->build_id;
    if (id[0])
        try_debug_file(binary, format_string(DEBUG_ROOT "/.build-id/%.2s/%s.debug", id, id + 2), 0);
    GElf_Word checksum;
    const char *link = dwelf_elf_gnu_debuglink(binary->elf, &checksum);
    if (!link)
        return;
    const char *path = binary->path;
    int folder = (int)(text_file_name(path) - path);
    try_debug_file(binary, format_string("%.*s%s", folder, path, link), checksum);
    try_debug_file(binary, format_string("%.*s.debug/%s", folder, path, link), checksum);
    try_debug_file(binary, format_string(DEBUG_ROOT "%.*s%s", folder, path, link), checksum);
}

void debug_file_read(struct binary *binary, const char *debug_path)
{
    GElf_Shdr header;
    if (binary_section(binary, ".debug_info", &header) ||
        binary_section(binary, ".zdebug_info", &header))
        open_dwarf(binary, binary->elf, binary->path);
    if (!binary->dwarf && debug_path)
        try_debug_file(binary, copy_string(debug_path), 0);
    if (!binary->dwarf)
        find_debug_file(binary);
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
