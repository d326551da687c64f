/* Copies of loaded files that `mcount run` may not find when it looks for names: one in a memfd, or
 * one that is deleted or replaced. Outside a run these do nothing. A copy that cannot be made is
 * left out, and the command then says which file it lacks. */
#ifndef CRT_OUTPUT_COPIES_H
#define CRT_OUTPUT_COPIES_H

#include <link.h>

/* Copies each module that is still loaded, and is no longer at its path. Context: under the
 * snapshot lock. */
void copies_make_at_end(void);

/* Copies a library that is about to be closed, and those that it needs, since the program may then
 * remove or rebuild them. That is not done for a large one or one of the system's, unless it has
 * already gone. Context: ordinary. */
void copies_make_before_unloading(const struct link_map *library);

#endif
