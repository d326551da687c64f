#include "tool/export/heaps.h"

#include "tool/model/footprint.h"

static int by_time(const void *left, const void *right)
{
    const struct heap_size *a = left;
    const struct heap_size *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->bytes, b->bytes);
}

static void add_heap(heaps *list, const struct footprint *footprint, const struct threads *threads)
{
    struct heap heap = {.count = footprint->sizes.count};
    bool has_bytes = false;
    for (size_t i = 0; i < heap.count; i++)
        has_bytes |= footprint->sizes.items[i].bytes > 0;
    while (has_bytes && heap.thread < threads->list.count &&
           (threads->list.items[heap.thread].pid != footprint->pid ||
            threads->list.items[heap.thread].rank != footprint->rank))
        heap.thread++;
    if (!has_bytes || heap.thread == threads->list.count)
        return;
    heap.sizes = allocate(heap.count, sizeof *heap.sizes);
    for (size_t i = 0; i < heap.count; i++) {
        heap.sizes[i] = footprint->sizes.items[i];
        heap.sizes[i].time -= threads->start;
    }
    sort(heap.sizes, heap.count, sizeof *heap.sizes, by_time);
    ARRAY_ADD(*list, heap);
}

heaps heaps_of(const struct profile *profile, const struct threads *threads)
{
    heaps list = {0};
    footprints shown = footprints_shown(profile);
    for (size_t i = 0; i < shown.count; i++)
        add_heap(&list, shown.items[i], threads);
    free(shown.items);
    return list;
}

void heaps_free(heaps *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].sizes);
    free(list->items);
}
