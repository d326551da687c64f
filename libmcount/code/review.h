/* Chooses the calls that get trampolines, from what the hook has lately counted for one thread. */
#ifndef LIBMCOUNT_CODE_REVIEW_H
#define LIBMCOUNT_CODE_REVIEW_H

#include "libmcount/table/arc_cache.h"

/* False if there is no memory. Context: ordinary. */
bool review_start(void);

/* Counts a signal of the calling thread's clocks, and says whether its cache is to be reviewed.
 * Context: anywhere. */
bool review_is_due(struct arc_cache *cache);

/* Looks through the calling thread's arc cache when that is due. Returns 0, the kernel's refusal to
 * make code writable, or -ECANCELED if the code of a busy call must never run in a trampoline.
 * Context: as for code/trampolines.h. */
int review_cache(struct arc_cache *cache);

/* In a forked child: forgets a review that another thread had under way. */
void review_after_fork(void);

#endif
