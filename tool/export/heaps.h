/* Each process's heap over time, ready to be drawn. */
#ifndef TOOL_EXPORT_HEAPS_H
#define TOOL_EXPORT_HEAPS_H

#include "tool/export/threads.h"

struct heap {
    uint32_t thread;         /* the first of its process */
    struct heap_size *sizes; /* in order, with times since the start; each holds until the next */
    size_t count;
};

typedef ARRAY(struct heap) heaps;

/* Leaves out those that were always empty. */
heaps heaps_of(const struct profile *profile, const struct threads *threads);
void heaps_free(heaps *list);

#endif
