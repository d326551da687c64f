/* An executable or library of any CPU, with its separate debug file if it has one. Addresses are
 * link-time ones. */
#ifndef TOOL_SYMBOL_BINARY_H
#define TOOL_SYMBOL_BINARY_H

#include "tool/base/memory.h"
#include "tool/base/message.h"

#include <elfutils/libdw.h>
#include <gelf.h>
#include <stdint.h>
#include <sys/stat.h>

struct segment {
    uint64_t address, offset, size;
};

struct binary {
    char *path; /* as its process knew it, if `file` is only a way to it or a copy */
    char *file;
    char *build_id; /* in hexadecimal; "" if it has none */
    Elf *elf;
    GElf_Ehdr header;
    ARRAY(struct segment) code; /* the executable segments, in order */
    bool has_interpreter;
    bool is_debug_only; /* a separate debug file: it has addresses, but no code or offsets */
    int64_t modified_ns;

    /* NULL until debug_file_read(), and after it if there is none. */
    Elf *debug_elf;
    Dwarf *dwarf;
    Elf *shared_elf; /* the part of the debug data that dwz shares among binaries */
    Dwarf *shared_dwarf;
    Elf *mini_elf; /* of .gnu_debugdata: the symbols that .dynsym lacks */

    ARRAY(char *) expanded;     /* what was compressed */
    int descriptor;             /* open until debug_file_read() */
    bool has_unread_debug_data; /* it has some that is unreadable, and the user was warned */
};

/* Returns NULL for anything but a regular ELF file with code. */
struct binary *binary_open(const char *path, struct error *error);
void binary_close(struct binary *binary);

/* Opens any ELF file. The path may come from a profile, so a FIFO or a device is never opened. */
Elf *binary_open_elf(const char *path, int *descriptor, struct stat *status, struct error *error);

/* These return, for free(), bytes in hexadecimal: the build id or "", and any others. */
char *binary_build_id(Elf *elf) __attribute__((returns_nonnull));
char *binary_hexadecimal(const void *bytes, size_t size) __attribute__((returns_nonnull));

/* Returns the segment of code that holds the address, or NULL. */
const struct segment *binary_segment_at(const struct binary *binary, uint64_t address);

/* The address of the code at an offset in the file, and the reverse. */
uint64_t binary_address_of(const struct binary *binary, uint64_t offset);
uint64_t binary_offset_of(const struct binary *binary, uint64_t address);

/* Returns the file's bytes from an address to the end of their segment, of any kind, or NULL. */
const unsigned char *binary_bytes_at(const struct binary *binary, uint64_t address, size_t *size);

/* These return the first section with that name and fill in its header, or return NULL. */
Elf_Scn *binary_section_of_elf(Elf *elf, const char *name, GElf_Shdr *header);

static inline Elf_Scn *binary_section(const struct binary *binary, const char *name,
                                      GElf_Shdr *header)
{
    return binary_section_of_elf(binary->elf, name, header);
}

static inline size_t binary_address_bytes(const struct binary *binary)
{
    return binary->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
}

static inline bool binary_is_big_endian(const struct binary *binary)
{
    return binary->header.e_ident[EI_DATA] == ELFDATA2MSB;
}

#endif
