/* The profiled files of the process, and where each is loaded now.
 *
 * Both lists only grow, and may be read at any time. Functions marked "locked" change them, and
 * their callers take turns. Context: anywhere, but for modules_start. */
#ifndef LIBMCOUNT_MODULE_MODULE_H
#define LIBMCOUNT_MODULE_MODULE_H

#include "libmcount/base/sys.h"
#include "libmcount/module/mapping.h"
#include "libmcount/table/tally.h"

/* The executable, or a library whose hook has run. It outlives dlclose, and goes on if reopened. */
struct module {
    struct module *next; /* in order of first call */
    const char *path;
    const char *name; /* the end of the path */
    unsigned ordinal; /* among the libraries of that name, from 1 */
    uint64_t fingerprint;
    struct sys_file file;
    struct code_range code;
    uintptr_t outside; /* stands for callers in other files, whose arcs gprof would drop; or 0 */

    const struct mapping *mapping; /* or NULL, for lack of memory */

    /* Collected so far, by link-time address. A call from another file is among the entries, with
     * the caller's frame or FRAME_NONE. */
    struct tally calls, entries, samples;
    bool profiled; /* false for an executable whose hook has not run */
    bool written;  /* by this process */
};

struct placement {
    struct placement *next;
    struct module *module; /* NULL once it is unloaded */
    uintptr_t bias;
};

void modules_start(void);

/* The first of each list. */
struct module *modules_executable(void);
struct placement *modules_placements(void);

/* Whether a run-time address is in the code placed there. */
bool placement_holds(const struct placement *placement, uintptr_t address);

/* Whether `image` is the file that was placed there. */
bool placement_is(const struct placement *placement, const struct image *image);

/* The known placement that holds a run-time address, or NULL. */
struct placement *modules_at(uintptr_t address);

/* Returns a placement of some other file where `image` now lies, or NULL. */
struct placement *modules_displaced_by(const struct image *image);

/* Returns the placement of `image`, new if need be; NULL when memory is exhausted. Locked. */
struct placement *modules_place(const struct image *image);

/* Locked. */
void modules_unplace(struct placement *placement);

#endif
