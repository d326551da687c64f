/* Each sample type, described once for the runtime, the command and the page.
 * docs/formats.md says what each means. Context: anywhere. */
#ifndef GMON_SAMPLE_TYPES_H
#define GMON_SAMPLE_TYPES_H

#include <stdbool.h>

enum type_id {
#define TYPE(id, ...) id,
#include "gmon/sample_types.def"
#undef TYPE
    OWN_TYPES,
    TYPE_FOREIGN = OWN_TYPES, /* any of another profiler's; its descriptor is all zeros */
};

enum measure {
    MEASURE_SUM,   /* of what happened in the window */
    MEASURE_LEVEL, /* at the window's end */
    MEASURE_PEAK,  /* in the window; that of a part of it cannot be worked out */
};

/* What must be on for a type to have any weight. */
enum need { NEEDS_NOTHING, NEEDS_SAMPLING, NEEDS_HOOK, NEEDS_WAITS, NEEDS_ALLOCATIONS };

struct type_descriptor {
    const char *name, *unit; /* files of every release have these, so neither may change */
    const char *title;
    const char *none;       /* what to say of a total of 0 */
    const char *one, *many; /* what follows any other total */
    enum need need;
    enum measure measure;
    bool is_exact;   /* counted, and not sampled */
    bool is_in_wall; /* its values count towards TYPE_WALL too */
};

extern const struct type_descriptor type_descriptors[OWN_TYPES + 1];

/* The option of `mcount run` that meets a need, or NULL if there is none. */
const char *need_option(enum need need);

#endif
