#include "tool/symbol/span.h"

#include "tool/base/memory.h"

int span_compare(const void *left, const void *right)
{
    const struct span *a = left;
    const struct span *b = right;
    return a->low != b->low ? COMPARE(a->low, b->low) : COMPARE(b->high, a->high);
}

static struct span *span_at(const void *items, size_t size, size_t place)
{
    return (struct span *)((const char *)items + place * size);
}

size_t spans_up_to(const void *items, size_t count, size_t size, uint64_t address)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (span_at(items, size, middle)->low <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void *spans_find(const void *items, size_t count, size_t size, uint64_t address)
{
    size_t before = spans_up_to(items, count, size, address);
    struct span *span = before ? span_at(items, size, before - 1) : NULL;
    return span && address < span->high ? span : NULL;
}
