/* Copies what the threads have counted into each module's tallies, while they go on counting.
 * Call the rest between snapshot_lock and snapshot_unlock. Context: anywhere. */
#ifndef LIBMCOUNT_RECORD_SNAPSHOT_H
#define LIBMCOUNT_RECORD_SNAPSHOT_H

#include "gmon/gmon.h"
#include "libmcount/module/module.h"

/* Also the lock for changing the modules. */
void snapshot_lock(void);
void snapshot_unlock(void);

/* Brings the tallies up to date. Calls that they have no memory for stay in the threads' tables. */
void snapshot_collect(void);

/* The same for time alone. What is at no known address is dropped. */
void snapshot_collect_time(void);

/* snapshot_collect at the end of the process. It frees the threads' tables as it goes. */
void snapshot_collect_last(void);

bool snapshot_has_calls(const struct module *module);
bool snapshot_is_empty(const struct module *module);

/* Writes the module's histogram and arcs. `with_uncollected` adds the calls that stayed behind,
 * which snapshot_forget does not forget. */
void snapshot_write(struct module *module, struct gmon_writer *writer, bool with_uncollected);

/* The same arcs for all modules, with callers in other files too; FRAME_NONE is one not known. */
typedef void snapshot_arc_visitor(frame_id callee, frame_id caller, uint64_t count, void *context);
void snapshot_visit_arcs(snapshot_arc_visitor *visit, void *context, bool with_uncollected);

/* Empties the module's tallies, or every module's. */
void snapshot_forget(struct module *module);
void snapshot_forget_all(void);

/* Forgets everything recorded so far. */
void snapshot_reset(void);

/* Frees a library's addresses for another. Collect first. */
void snapshot_retire(struct placement *placement);

/* In a forked child: leaves the parent's tallies, whatever state they are in. */
void snapshot_restart(void);

#endif
