#include "gmon/sample_types.h"

#include "gmon/conventions.h"

#include <stddef.h>

const struct type_descriptor type_descriptors[OWN_TYPES + 1] = {
    [TYPE_CPU] = {"cpu", UNIT_NANOSECONDS, "CPU time", "no CPU time", "of CPU time", "of CPU time",
                  NEEDS_SAMPLING, .is_in_wall = true},
    [TYPE_CALLS] = {"calls", UNIT_COUNT, "Calls", "no calls", "call", "calls", NEEDS_HOOK,
                    .is_exact = true},
    [TYPE_ALLOC_OBJECTS] = {"alloc_objects", UNIT_COUNT, "Allocated objects", "no allocations",
                            "allocation", "allocations", .need = NEEDS_ALLOCATIONS},
    [TYPE_ALLOC_SPACE] = {"alloc_space", UNIT_BYTES, "Allocated memory", "nothing allocated",
                          "allocated", "allocated", .need = NEEDS_ALLOCATIONS},
    [TYPE_INUSE_OBJECTS] = {"inuse_objects", UNIT_COUNT, "Live objects", "no allocations in use",
                            "allocation in use", "allocations in use", NEEDS_ALLOCATIONS,
                            .measure = MEASURE_LEVEL},
    [TYPE_INUSE_SPACE] = {"inuse_space", UNIT_BYTES, "Live memory", "nothing in use", "in use",
                          "in use", NEEDS_ALLOCATIONS, .measure = MEASURE_LEVEL},
    [TYPE_PEAK_SPACE] = {"peak_space", UNIT_BYTES, "Peak heap", "nothing sampled on the heap",
                         "at the heap's peak", "at the heap's peak", NEEDS_ALLOCATIONS,
                         .measure = MEASURE_PEAK},
    [TYPE_WAIT] = {"wait", UNIT_NANOSECONDS, "Waiting", "no waiting", "of waiting", "of waiting",
                   NEEDS_WAITS, .is_in_wall = true},
    [TYPE_WALL] = {"wall", UNIT_NANOSECONDS, "Wall-clock time", "no wall-clock time",
                   "of wall-clock time", "of wall-clock time", .need = NEEDS_WAITS},
    [TYPE_KERNEL] = {"kernel", UNIT_NANOSECONDS, "Kernel time", "no samples in the kernel",
                     "in the kernel", "in the kernel", .need = NEEDS_SAMPLING},
};

const char *need_option(enum need need)
{
    return need == NEEDS_WAITS ? "--wall" : need == NEEDS_ALLOCATIONS ? "--alloc" : NULL;
}
