/* Reads and changes the calls in a loaded file's code. No thread may be unmapping that code.
 * Failure is a negative error number. Context: anywhere, one thread at a time. */
#ifndef LIBMCOUNT_CODE_CALL_SITE_H
#define LIBMCOUNT_CODE_CALL_SITE_H

#include "libmcount/module/module.h"

/* Returns whether this CPU and kernel can do it. Context: ordinary, after modules_start. */
bool call_sites_start(void);

/* The slot that the PLT entry at `address` jumps through; 0 if it is no such entry. */
uintptr_t call_site_slot_of(const struct image *image, uintptr_t address);

/* The hook, if it is certain that a call of it returns to `site`; otherwise 0. */
uintptr_t call_site_hook(uintptr_t site);

/* Switches such a call off or on. Gives -ENOENT if it is none, -EALREADY if it is so already, or
 * the kernel's refusal to make it writable. Call writing_close afterwards. */
int call_site_switch(uintptr_t site, bool on);

#endif
