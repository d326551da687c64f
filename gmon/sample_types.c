#include "gmon/sample_types.h"

#include "gmon/conventions.h"

#include <stddef.h>

const struct type_descriptor type_descriptors[OWN_TYPES + 1] = {
#define TYPE(id, ...) {__VA_ARGS__},
#include "gmon/sample_types.def"
};

const char *need_option(enum need need)
{
    return need == NEEDS_WAITS ? "--wall" : need == NEEDS_ALLOCATIONS ? "--alloc" : NULL;
}
