/* Changes what the loader has made read-only in a loaded file. Context: ordinary, and inside
 * malloc. No other thread may do the same to these pages. A failure sets errno. */
#ifndef LIBMCOUNT_MODULE_PROTECTION_H
#define LIBMCOUNT_MODULE_PROTECTION_H

#include "libmcount/module/image.h"

/* Makes bytes of one segment writable, or gives them back their usual protection. False if the
 * system refuses. */
bool protection_set(const struct image *image, const void *start, const void *end,
                    bool is_writable);

/* Changes one word, if the system permits it. */
void protection_store(const struct image *image, uintptr_t *place, uintptr_t value);

#endif
