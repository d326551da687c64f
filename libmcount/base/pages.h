/* The runtime's only source of memory. It comes zeroed, is aligned to a page, and costs nothing
 * until it is touched. Sizes need not be whole pages. NULL means that there is none.
 *
 * The kernel limits the number of a process's mappings. So what every thread needs is carved out of
 * a few large ones, and is never given back. Context: anywhere. */
#ifndef LIBMCOUNT_BASE_PAGES_H
#define LIBMCOUNT_BASE_PAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Until this, pages are taken to be the largest that there are. Context: ordinary. */
void pages_start(size_t page_bytes);

/* Memory for measurements, which pages_after_fork unmaps in a forked child. Until then the child
 * finds it zeroed, where the kernel can do that (Linux 4.14). pages_get_for_arcs carves it. */
void *pages_get(size_t size);
void *pages_get_for_arcs(size_t size);

/* Carved memory that is zeroed in the same way, but that the child keeps. */
void *pages_get_wiped(size_t size);

/* Memory that a forked child inherits. The second and third are carved. Where the kernel can do it
 * without a mapping (Linux 6.13), a stack has a page below it that faults. */
void *pages_get_inherited(size_t size);
void *pages_get_for_thread(size_t size);
void *pages_get_for_stack(size_t size);

/* Inherited memory, at `address` if that is free. */
void *pages_get_near(uintptr_t address, size_t size);

/* Memory that stays common to the process and its forked children. */
void *pages_get_shared(size_t size);

/* Maps the start of a file. pages_after_fork unmaps it. */
void *pages_get_of_file(int fd, size_t size);

/* Sets memory aside, so that pages_get_for_arcs and pages_get_wiped need no system call while that
 * lasts. Nothing that is done with such memory makes one either. Context: ordinary. */
void pages_set_aside(void);

/* Says that all of the memory will soon be used, which is then cheaper to get at once. */
void pages_prepare(void *pages, size_t size);

/* Grows memory that is not carved or inherited, perhaps by moving it. On failure the old memory
 * stands. */
void *pages_grow(void *pages, size_t size, size_t new_size);

/* Gives it back for good, unless it is carved. `pages` may be NULL. */
void pages_put(void *pages, size_t size);

/* Gives the memory back but keeps its addresses, so that code interrupted while using it reads
 * zeros or old values, and does not fault. */
void pages_drop(void *pages, size_t size);

/* Zeroes what pages_get_wiped gave. Large memory is not touched. */
void pages_clear(void *pages, size_t size);

/* In a forked child. With `is_in_use`, the fork has interrupted code that will go on using the
 * parent's measurements, so their memory stays until a later fork. */
void pages_after_fork(bool is_in_use);

struct page_range {
    uintptr_t start, end;
};

/* The first of the runtime's mappings that ends above `address`; both are UINTPTR_MAX if there is
 * none. */
struct page_range pages_own_after(uintptr_t address);

/* Counts memory that came from elsewhere among those mappings. */
void pages_adopt(struct page_range range);

/* The program is about to have the kernel lock all new mappings. Ours are to stay unlocked. */
void pages_avoid_locking(void);

#endif
