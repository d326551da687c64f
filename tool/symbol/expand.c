#include "tool/symbol/expand.h"

#include <lzma.h>
#include <zstd.h>

enum { COMPRESSED_WITH_ZSTD = 2 }; /* ELFCOMPRESS_ZSTD, which older headers lack */
enum { MOST_MINI_BYTES = 1 << 30 };

/* Many systems' libelf lacks zstd. So the section's header and data are replaced here, in both the
 * forms that libelf gives out. */
static bool expand_zstd(struct binary *binary, Elf *elf, Elf_Scn *section, uint64_t size,
                        struct error *error)
{
    GElf_Shdr header;
    Elf_Data *forms[] = {elf_rawdata(section, NULL), elf_getdata(section, NULL)};
    if (!forms[0] || !forms[1] || !gelf_getshdr(section, &header))
        return FAIL(error, "%s", elf_errmsg(-1));
    char *plain = size < SIZE_MAX ? malloc(size + 1) : NULL;
    if (!plain)
        return FAIL(error, "a section is too large");
    ARRAY_ADD(binary->expanded, plain);
    size_t skipped = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT);
    size_t result =
        ZSTD_decompress(plain, size, (char *)forms[0]->d_buf + skipped, forms[0]->d_size - skipped);
    if (result != size)
        return FAIL(error, "%s", ZSTD_isError(result) ? ZSTD_getErrorName(result) : "cut off");
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        *forms[i] = (Elf_Data){plain, ELF_T_BYTE, EV_CURRENT, size, 0, 1};
    header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    header.sh_size = size;
    return gelf_update_shdr(section, &header) || FAIL(error, "%s", elf_errmsg(-1));
}

bool expand_sections(struct binary *binary, Elf *elf, struct error *error)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Chdr header;
        if (!gelf_getchdr(section, &header))
            continue;
        if (header.ch_type != COMPRESSED_WITH_ZSTD && elf_compress(section, 0, 0) < 0)
            return FAIL(error, "%s", elf_errmsg(-1));
        if (header.ch_type == COMPRESSED_WITH_ZSTD &&
            !expand_zstd(binary, elf, section, header.ch_size, error))
            return false;
    }
    return true;
}

bool expand_mini_debug_data(struct binary *binary, struct error *error)
{
    GElf_Shdr header;
    Elf_Data *data = elf_getdata(binary_section(binary, ".gnu_debugdata", &header), NULL);
    if (!data || !data->d_buf)
        return true;
    char *plain = NULL;
    size_t size = 0;
    lzma_ret result = LZMA_BUF_ERROR;
    /* The format does not begin with the size, so it is guessed. */
    for (size_t room = 16 * data->d_size + 1; result == LZMA_BUF_ERROR && room <= MOST_MINI_BYTES;
         room *= 4) {
        plain = reallocate(plain, room, 1);
        result =
            lzma_stream_buffer_decode(&(uint64_t){MOST_MINI_BYTES}, 0, NULL, data->d_buf,
                                      &(size_t){0}, data->d_size, (uint8_t *)plain, &size, room);
    }
    ARRAY_ADD(binary->expanded, plain);
    if (result != LZMA_OK)
        return FAIL(error, "it is not whole xz data");
    binary->mini_elf = elf_memory(plain, size);
    return elf_kind(binary->mini_elf) == ELF_K_ELF || FAIL(error, "it holds no ELF file");
}
