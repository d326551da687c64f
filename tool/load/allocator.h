/* Why the allocation log does not see a program's memory. */
#ifndef TOOL_LOAD_ALLOCATOR_H
#define TOOL_LOAD_ALLOCATOR_H

#include "tool/model/profile.h"

/* Returns, for free(), the cause and what to do; or NULL if the profile's programs show no cause or
 * cannot be read. */
char *allocator_explain(const struct profile *profile);

#endif
