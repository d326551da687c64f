#include "libmcount/profile/sources.h"

#include "libmcount/source/calls.h"
#include "libmcount/source/cpu.h"
#include "libmcount/source/heap.h"
#include "libmcount/source/timeline.h"
#include "libmcount/source/waits.h"

const struct source *const sources[] = {
    &cpu_source, &calls_source, &heap_source, &waits_source, &timeline_source, NULL,
};
