#include "tool/symbol/extent.h"

#include "tool/base/memory.h"

int extent_compare(const void *left, const void *right)
{
    const struct extent *a = left;
    const struct extent *b = right;
    return a->low != b->low ? COMPARE(a->low, b->low) : COMPARE(b->high, a->high);
}

static struct extent *extent_at(const void *items, size_t size, size_t place)
{
    return (struct extent *)((const char *)items + place * size);
}

size_t extents_up_to(const void *items, size_t count, size_t size, uint64_t address)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (extent_at(items, size, middle)->low <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void *extents_find(const void *items, size_t count, size_t size, uint64_t address)
{
    size_t before = extents_up_to(items, count, size, address);
    struct extent *extent = before ? extent_at(items, size, before - 1) : NULL;
    return extent && address < extent->high ? extent : NULL;
}
