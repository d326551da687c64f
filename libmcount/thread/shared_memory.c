#include "libmcount/thread/shared_memory.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/hash.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

/* Reading all the mappings is slow, so one that was found is trusted for this long. */
#define TRUSTED_NS NS_PER_SECOND

struct mapping {
    uint64_t start, size;
    uint64_t place; /* of its start; 0 if it is private */
    uint64_t found_ns;
};

static struct mapping known[16];

struct search {
    uint64_t address, place; /* one of them is 0 */
    struct mapping found;
};

static bool is_wanted(const struct mapping *mapping, const struct search *search)
{
    return search->address ? search->address - mapping->start < mapping->size
                           : mapping->place && search->place - mapping->place < mapping->size;
}

/* A line is START-END PERMISSIONS OFFSET MAJOR:MINOR INODE. */
static void take_line(const char *line, void *context)
{
    struct search *search = context;
    uint64_t start, end, offset, major, minor, inode;
    line = text_read_hexadecimal(text_read_hexadecimal(line, &start) + 1, &end);
    if (text_length(line) <= sizeof " rw-s 0 0:0 0")
        return;
    bool is_shared = line[4] == 's';
    line = text_read_hexadecimal(line + 6, &offset);
    line = text_read_hexadecimal(text_read_hexadecimal(line + 1, &major) + 1, &minor);
    text_read_hexadecimal(line + 1, &inode);
    uint64_t file =
        hash_mix(hash_mix(major, minor), inode) >> (64 - PLACE_BITS + PLACE_OFFSET_BITS);
    struct mapping mapping = {start, end - start,
                              is_shared ? ((file | 1) << PLACE_OFFSET_BITS) + offset : 0, 0};
    if (is_wanted(&mapping, search))
        search->found = mapping;
}

static struct mapping find(struct search search)
{
    static size_t next;
    uint64_t now_ns = sys_clock_ns(CLOCK_MONOTONIC);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (now_ns - known[i].found_ns < TRUSTED_NS && is_wanted(&known[i], &search))
            return known[i];
    sys_read_lines("/proc/thread-self/maps", take_line, &search);
    search.found.found_ns = now_ns;
    return known[next++ % COUNT_OF(known)] = search.found;
}

uint64_t shared_place_of(uintptr_t address)
{
    struct mapping mapping = find((struct search){.address = address});
    return mapping.place ? mapping.place + (address - mapping.start) : 0;
}

uintptr_t shared_address_of(uint64_t place)
{
    struct mapping mapping = find((struct search){.place = place});
    return mapping.place ? (uintptr_t)(mapping.start + (place - mapping.place)) : 0;
}
