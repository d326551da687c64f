#include "tool/symbol/unwind_index.h"

#include <dwarf.h>
#include <string.h>

/* The index has a header, then sorted pairs of a function's start and its record. A record has its
 * length, its CIE, that start again, and the function's size. */
enum { COUNT_AT = 8, TABLE_AT = 12, PAIR_BYTES = 8, START_AT = 8, SIZE_AT = 12, RECORD_BYTES = 16 };

static uint64_t signed_word(const struct binary *binary, const unsigned char *bytes)
{
    uint32_t word = 0;
    for (size_t i = 0; i < 4; i++)
        word = word << 8 | bytes[binary_is_big_endian(binary) ? i : 3 - i];
    return (uint64_t)(int64_t)(int32_t)word;
}

static uint64_t index_address(const struct binary *binary)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++)
        if (segment.p_type == PT_GNU_EH_FRAME)
            return segment.p_vaddr;
    return 0;
}

bool unwind_function_extent(const struct binary *binary, uint64_t address, struct extent *extent)
{
    /* The version and the encodings, as every linker writes them. */
    static const unsigned char usual[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                          DW_EH_PE_datarel | DW_EH_PE_sdata4};
    size_t size;
    uint64_t base = index_address(binary);
    const unsigned char *index = binary_bytes_at(binary, base, &size);
    if (size < TABLE_AT || memcmp(index, usual, sizeof usual) != 0 ||
        signed_word(binary, index + COUNT_AT) > (size - TABLE_AT) / PAIR_BYTES)
        return false;

    const unsigned char *pair = NULL;
    for (size_t low = 0, high = signed_word(binary, index + COUNT_AT); low < high;) {
        size_t middle = low + (high - low) / 2;
        if (base + signed_word(binary, index + TABLE_AT + middle * PAIR_BYTES) <= address) {
            pair = index + TABLE_AT + middle * PAIR_BYTES;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (!pair)
        return false;
    uint64_t low = base + signed_word(binary, pair);
    uint64_t record_address = base + signed_word(binary, pair + 4);
    const unsigned char *record = binary_bytes_at(binary, record_address, &size);
    bool holds = size >= RECORD_BYTES &&
                 record_address + START_AT + signed_word(binary, record + START_AT) == low &&
                 address - low < signed_word(binary, record + SIZE_AT);
    if (holds)
        *extent = (struct extent){low, low + signed_word(binary, record + SIZE_AT)};
    return holds;
}
