/* Many arcs from little code: each of GRID_SIZE sites calls each of GRID_SIZE targets. */
#ifndef TESTS_PROGRAMS_GRID_H
#define TESTS_PROGRAMS_GRID_H

#include "support.h"

enum { GRID_SIZE = 256 };

/* clang-format off */
#define GRID_4(make, n) make(n##0) make(n##1) make(n##2) make(n##3)
#define GRID_16(make, n) GRID_4(make, n##0) GRID_4(make, n##1) GRID_4(make, n##2) GRID_4(make, n##3)
#define GRID_64(make, n) GRID_16(make, n##0) GRID_16(make, n##1) GRID_16(make, n##2) GRID_16(make, n##3)
#define GRID(make) GRID_64(make, 0) GRID_64(make, 1) GRID_64(make, 2) GRID_64(make, 3)

#define GRID_TARGET(n) void target_##n(void) { KEEP(); }
#define GRID_SITE(n) void site_##n(int from, int to) { while (from < to) targets[from++](); KEEP(); }
#define GRID_TARGET_NAME(n) target_##n,
#define GRID_SITE_NAME(n) site_##n,

GRID(GRID_TARGET)
static void (*const targets[])(void) = {GRID(GRID_TARGET_NAME)};
GRID(GRID_SITE)
static void (*const sites[])(int, int) = {GRID(GRID_SITE_NAME)};
/* clang-format on */

static inline void call_grid(int first_site, int end_site)
{
    for (int site = first_site; site < end_site; site++)
        sites[site](0, GRID_SIZE);
}

#endif
