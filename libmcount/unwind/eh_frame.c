#include "libmcount/unwind/eh_frame.h"

/* The only form of index that linkers write: 32-bit distances from the header. */
enum { INDEX_ENCODING = 0x3b, PAIR_BYTES = 8, FORMAT_ONLY = 0x0f };

/* A search with no index must end well before the next sample. */
enum { MOST_UNINDEXED_RECORDS = 2048 };

uintptr_t eh_frame_open(struct eh_frame *tables, struct bytes header)
{
    tables->header = header.next;
    uint64_t version = bytes_unsigned(&header, 1);
    unsigned address_encoding = (unsigned)bytes_unsigned(&header, 1);
    unsigned count_encoding = (unsigned)bytes_unsigned(&header, 1);
    bool has_index = bytes_unsigned(&header, 1) == INDEX_ENCODING;
    uintptr_t address = bytes_pointer(&header, address_encoding);
    header.failed |= version != 1;
    tables->first_record = header.failed ? 0 : address;
    header.failed |= !has_index;
    uint32_t count = (uint32_t)bytes_pointer(&header, count_encoding);
    tables->index = bytes_part(&header, (uint64_t)count * PAIR_BYTES);
    return tables->first_record;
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

/* False at an unknown letter, whose data could be taken for the next one's. */
static bool read_augmentation(struct bytes letters, struct bytes data, struct frame_entry *entry)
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
        else if (letter != 'B' && letter != 'G') /* AArch64's second key, and its tagged stacks */
            return false;
    }
    return true;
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
    common.failed |=
        (version != 1 && version != 3 && version != 4) || (first_letter && first_letter != 'z');
    if (version == 4) /* the sizes of an address and of a segment's number */
        common.failed |= bytes_unsigned(&common, 2) != sizeof(uintptr_t);

    entry->code_factor = bytes_uleb(&common);
    entry->data_factor = bytes_sleb(&common);
    entry->return_register = version == 1 ? bytes_unsigned(&common, 1) : bytes_uleb(&common);
    entry->pointer_encoding = 0;
    entry->is_signal_frame = false;
    if (first_letter &&
        !read_augmentation(letters, bytes_part(&common, bytes_uleb(&common)), entry))
        common.failed = true;
    entry->common_program = common;
    return first_letter;
}

/* `own` is an FDE. */
static enum unwind_data read_entry(const struct eh_frame *tables, struct bytes own, uintptr_t pc,
                                   struct frame_entry *entry)
{
    uintptr_t common = own.next;
    common -= (uintptr_t)bytes_unsigned(&own, 4);
    bool is_augmented = read_common(record_at(tables, common), entry);
    entry->start = bytes_pointer(&own, entry->pointer_encoding);
    entry->end = entry->start + bytes_pointer(&own, entry->pointer_encoding & FORMAT_ONLY);
    if (is_augmented)
        bytes_part(&own, bytes_uleb(&own));
    entry->program = own;
    if (own.failed || entry->common_program.failed)
        return UNWIND_UNREADABLE;
    return pc >= entry->start && pc < entry->end ? UNWIND_FOUND : UNWIND_MISSING;
}

static enum unwind_data search_index(const struct eh_frame *tables, uintptr_t pc,
                                     struct frame_entry *entry)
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
        return UNWIND_MISSING;
    return read_entry(tables, record_at(tables, read_index(tables, low - 1, 1)), pc, entry);
}

/* GNU ld leaves the index out if one record has an instruction that it does not know. */
static enum unwind_data search_records(const struct eh_frame *tables, uintptr_t pc,
                                       struct frame_entry *entry)
{
    struct bytes record = record_at(tables, tables->first_record);
    for (int count = 0; count < MOST_UNINDEXED_RECORDS && bytes_left(&record); count++) {
        struct bytes start = record;
        bool is_common = bytes_unsigned(&start, 4) == 0;
        if (!is_common && read_entry(tables, record, pc, entry) == UNWIND_FOUND)
            return UNWIND_FOUND;
        record = record_at(tables, record.end);
    }
    return UNWIND_MISSING;
}

enum unwind_data eh_frame_find(const struct eh_frame *tables, uintptr_t pc,
                               struct frame_entry *entry)
{
    return (bytes_left(&tables->index) ? search_index : search_records)(tables, pc, entry);
}
