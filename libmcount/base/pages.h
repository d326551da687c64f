/* The runtime's only source of memory. It comes zeroed, is aligned to a page, and costs nothing
 * until it is touched. Sizes need not be whole pages. NULL means that there is none.
 * Context: anywhere. */
#ifndef LIBMCOUNT_BASE_PAGES_H
#define LIBMCOUNT_BASE_PAGES_H

#include <stddef.h>
#include <stdint.h>

/* Memory for measurements. Where the kernel can (Linux 4.14), a forked child finds it zeroed. */
void *pages_get(size_t size);

/* Sets memory aside, so that pages_get_for_arcs needs no system call while that lasts. Nothing that
 * is done with such memory makes one either. Context: ordinary. */
void pages_set_aside(void);
void *pages_get_for_arcs(size_t size);

/* Memory that a forked child inherits. */
void *pages_get_inherited(size_t size);

/* The same, at `address` if that is free. */
void *pages_get_near(uintptr_t address, size_t size);

/* Memory that stays common to the process and its forked children. */
void *pages_get_shared(size_t size);

/* Says that all of the memory will soon be used, which is then cheaper to get at once. */
void pages_prepare(void *pages, size_t size);

/* Grows what pages_get gave, perhaps by moving it. On failure the old memory stands. */
void *pages_grow(void *pages, size_t size, size_t new_size);

/* Gives it back for good. `pages` may be NULL. */
void pages_put(void *pages, size_t size);

/* Gives the memory back but keeps its addresses, so that code interrupted while using it reads
 * zeros or old values, and does not fault. */
void pages_drop(void *pages, size_t size);

/* Zeroes what pages_get gave, without touching it. */
void pages_clear(void *pages, size_t size);

#endif
