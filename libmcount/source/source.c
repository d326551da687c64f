#include "libmcount/source/source.h"

/* Every kind of data. Each NAME has a NAME_source in a file of this folder. */
#define SOURCES(EACH) EACH(cpu) EACH(calls) EACH(heap) EACH(waits) EACH(blocking) EACH(timeline)

#define DECLARE(name) INTERNAL const struct source name##_source;
SOURCES(DECLARE)

#define ADDRESS(name) &name##_source,
const struct source *const sources[] = {SOURCES(ADDRESS) NULL};
