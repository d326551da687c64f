#include "tool/symbol/binary.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

Elf *binary_open_elf(const char *path, int *descriptor, struct stat *status, struct error *error)
{
    *descriptor = -1;
    if (stat(path, status) == 0) {
        errno = S_ISDIR(status->st_mode) ? EISDIR : 0;
        if (S_ISREG(status->st_mode))
            *descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    }
    if (*descriptor < 0) {
        error_set(error, "%s", errno ? strerror(errno) : "not a regular file");
        return NULL;
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(*descriptor, ELF_C_READ_MMAP_PRIVATE, NULL);
    if (elf_kind(elf) == ELF_K_ELF)
        return elf;
    elf_end(elf);
    close(*descriptor);
    error_set(error, "not an ELF file");
    return NULL;
}

char *binary_hexadecimal(const void *bytes, size_t size)
{
    char *text = allocate(size + 1, 2);
    for (size_t i = 0; i < size; i++)
        snprintf(text + 2 * i, 3, "%02x", ((const unsigned char *)bytes)[i]);
    return text;
}

char *binary_build_id(Elf *elf)
{
    const void *bytes = NULL;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    return binary_hexadecimal(bytes, length > 0 ? (size_t)length : 0);
}

struct binary *binary_open(const char *path, struct error *error)
{
    int descriptor;
    struct stat status;
    Elf *elf = binary_open_elf(path, &descriptor, &status, error);
    if (!elf)
        return NULL;
    struct binary *binary = allocate(1, sizeof *binary);
    binary->path = realpath(path, NULL);
    if (!binary->path)
        binary->path = copy_string(path);
    binary->file = copy_string(binary->path);
    binary->build_id = binary_build_id(elf);
    binary->elf = elf;
    binary->descriptor = descriptor;
    binary->modified_ns = status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        binary->has_interpreter |= segment.p_type == PT_INTERP;
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
            ARRAY_ADD(binary->code,
                      (struct segment){segment.p_vaddr, segment.p_offset, segment.p_memsz});
    }
    GElf_Shdr text;
    binary->is_debug_only = binary_section(binary, ".text", &text) && text.sh_type == SHT_NOBITS;
    bool has_code = gelf_getehdr(elf, &binary->header) && binary->code.count > 0;
    bool is_cut_off =
        binary->header.e_shoff + (uint64_t)binary->header.e_shnum * binary->header.e_shentsize >
        (uint64_t)status.st_size;
    if (has_code && !is_cut_off)
        return binary;
    binary_close(binary);
    error_set(error, is_cut_off ? "cut off: the ELF file ends before its table of sections"
                                : "not an executable or a shared library");
    return NULL;
}

void binary_close(struct binary *binary)
{
    dwarf_end(binary->dwarf);
    dwarf_end(binary->shared_dwarf);
    elf_end(binary->shared_elf);
    elf_end(binary->mini_elf);
    elf_end(binary->debug_elf);
    elf_end(binary->elf);
    for (size_t i = 0; i < binary->expanded.count; i++)
        free(binary->expanded.items[i]);
    free(binary->expanded.items);
    if (binary->descriptor >= 0)
        close(binary->descriptor);
    free(binary->code.items);
    free(binary->build_id);
    free(binary->file);
    free(binary->path);
    free(binary);
}

const struct segment *binary_segment_at(const struct binary *binary, uint64_t address)
{
    for (size_t i = 0; i < binary->code.count; i++)
        if (address - binary->code.items[i].address < binary->code.items[i].size)
            return &binary->code.items[i];
    return NULL;
}

uint64_t binary_address_of(const struct binary *binary, uint64_t offset)
{
    const struct segment *segment = &binary->code.items[0];
    for (size_t i = 1; i < binary->code.count; i++)
        if (offset - binary->code.items[i].offset < binary->code.items[i].size)
            segment = &binary->code.items[i];
    return offset - segment->offset + segment->address;
}

uint64_t binary_offset_of(const struct binary *binary, uint64_t address)
{
    const struct segment *segment = binary_segment_at(binary, address);
    segment = segment ? segment : &binary->code.items[0];
    return address - segment->address + segment->offset;
}

const unsigned char *binary_bytes_at(const struct binary *binary, uint64_t address, size_t *size)
{
    size_t file_size = 0;
    const char *file = elf_rawfile(binary->elf, &file_size);
    GElf_Phdr segment;
    for (int i = 0; file && gelf_getphdr(binary->elf, i, &segment); i++) {
        uint64_t within = address - segment.p_vaddr;
        if (segment.p_type == PT_LOAD && within < segment.p_filesz &&
            segment.p_offset <= file_size && segment.p_filesz <= file_size - segment.p_offset) {
            *size = segment.p_filesz - within;
            return (const unsigned char *)file + segment.p_offset + within;
        }
    }
    *size = 0;
    return NULL;
}

Elf_Scn *binary_section_of_elf(Elf *elf, const char *name, GElf_Shdr *header)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) < 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *found =
            gelf_getshdr(section, header) ? elf_strptr(elf, names, header->sh_name) : NULL;
        if (found && strcmp(found, name) == 0)
            return section;
    }
    return NULL;
}
