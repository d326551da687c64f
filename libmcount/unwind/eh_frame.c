#include "libmcount/unwind/eh_frame.h"

/* The only form of index that linkers write: 32-bit distances from the header. */
enum { INDEX_ENCODING = 0x3b, PAIR_BYTES = 8, FORMAT_ONLY = 0x0f };

uintptr_t eh_frame_open(struct eh_frame *tables, struct bytes header)
{
    tables->header = header.next;
    uint64_t version = bytes_unsigned(&header, 1);
    unsigned address_encoding = (unsigned)bytes_unsigned(&header, 1);
    unsigned count_encoding = (unsigned)bytes_unsigned(&header, 1);
    header.failed |= bytes_unsigned(&header, 1) != INDEX_ENCODING || version != 1;
    uintptr_t address = bytes_pointer(&header, address_encoding);
    uint32_t count = (uint32_t)bytes_pointer(&header, count_encoding);
    tables->index = bytes_part(&header, (uint64_t)count * PAIR_BYTES);
    return header.failed ? 0 : address;
}

/* Each pair is a function's start, and the address of its entry. */
static uintptr_t read_index(const struct eh_frame *tables, size_t pair, size_t which)
{
    int32_t distance;
    __builtin_memcpy(&distance, (const void *)(tables->index.next + pair * PAIR_BYTES + which * 4),
                     sizeof distance);
    return tables->header + (uintptr_t)distance;
}

/* A CIE or an FDE, after its length. The 64-bit form does not fit, and so fails. */
static struct bytes record_at(const struct eh_frame *tables, uintptr_t address)
{
    struct bytes rest = bytes_from(tables->entries, address);
    uint64_t length = bytes_unsigned(&rest, 4);
    return bytes_part(&rest, length);
}

static void read_augmentation(struct bytes letters, struct bytes data, struct frame_entry *entry)
{
    for (uint64_t letter; (letter = bytes_unsigned(&letters, 1));) {
        if (letter == 'R')
            entry->pointer_encoding = (unsigned)bytes_unsigned(&data, 1);
        else if (letter == 'P')
            bytes_pointer(&data, (unsigned)bytes_unsigned(&data, 1) & FORMAT_ONLY);
        else if (letter == 'L')
            bytes_unsigned(&data, 1);
        else if (letter == 'S')
            entry->is_signal_frame = true;
    }
}

/* Returns whether its FDEs have augmentation data. */
static bool read_common(struct bytes common, struct frame_entry *entry)
{
    common.failed |= bytes_unsigned(&common, 4) != 0;
    uint64_t version = bytes_unsigned(&common, 1);
    struct bytes letters = common;
    while (bytes_unsigned(&common, 1) != 0)
        continue;
    uint64_t first_letter = bytes_unsigned(&letters, 1);
    common.failed |= (version != 1 && version != 3) || (first_letter && first_letter != 'z');

    entry->code_factor = bytes_uleb(&common);
    entry->data_factor = bytes_sleb(&common);
    entry->return_register = version == 1 ? bytes_unsigned(&common, 1) : bytes_uleb(&common);
    entry->pointer_encoding = 0;
    entry->is_signal_frame = false;
    if (first_letter)
        read_augmentation(letters, bytes_part(&common, bytes_uleb(&common)), entry);
    entry->common_program = common;
    return first_letter;
}

bool eh_frame_find(const struct eh_frame *tables, uintptr_t pc, struct frame_entry *entry)
{
    size_t low = 0;
    for (size_t high = (tables->index.end - tables->index.next) / PAIR_BYTES; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (read_index(tables, middle, 0) <= pc)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return false;

    struct bytes own = record_at(tables, read_index(tables, low - 1, 1));
    uintptr_t common = own.next;
    common -= (uintptr_t)bytes_unsigned(&own, 4);
    bool is_augmented = read_common(record_at(tables, common), entry);
    entry->start = bytes_pointer(&own, entry->pointer_encoding);
    entry->end = entry->start + bytes_pointer(&own, entry->pointer_encoding & FORMAT_ONLY);
    if (is_augmented)
        bytes_part(&own, bytes_uleb(&own));
    entry->program = own;
    return !own.failed && !entry->common_program.failed && pc >= entry->start && pc < entry->end;
}
