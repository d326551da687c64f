/* Warns of suffixed files from an earlier run, which `gprof a.out gmon.out*` would add in. */
#ifndef CRT_OUTPUT_STALE_H
#define CRT_OUTPUT_STALE_H

#include "crt/output/names.h"

/* Context: ordinary. */
void stale_start(void);

/* Before suffixed files are written. One process of the run looks, once.
 * Context: anywhere, under the snapshot lock. */
void stale_warn(const struct names *names);

#endif
