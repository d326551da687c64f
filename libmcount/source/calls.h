/* Exact calls. The hook counts them in each thread's tables, by run-time address. Collecting moves
 * the counts to each module's tallies, by link-time address.
 * Context: anywhere, under the snapshot lock. */
#ifndef LIBMCOUNT_SOURCE_CALLS_H
#define LIBMCOUNT_SOURCE_CALLS_H

#include "libmcount/module/module.h"
#include "libmcount/source/source.h"

/* Whether there may be calls into the module among those collected. */
bool calls_exist_in(const struct module *module);

/* Takes an arc. For a call from another file, `from` is the caller's frame or FRAME_NONE. */
typedef void calls_reader(const struct module *module, const struct gmon_count *arc, bool is_entry,
                          void *context);

/* Reads the collected calls into one module. */
void calls_read(const struct window *window, struct module *module, calls_reader *read,
                void *context);

/* Collects the arcs that have an end in a library which is being unloaded, and marks those ends as
 * unknown, so that the hook identifies them again. */
void calls_retire(struct module *module);

#endif
