/* Reads and changes the calls in a loaded file's code. No thread may be unmapping that code.
 * Failure is a negative error number. Context: anywhere, one thread at a time. */
#ifndef LIBMCOUNT_CODE_CALL_SITE_H
#define LIBMCOUNT_CODE_CALL_SITE_H

#include "libmcount/module/module.h"

/* Returns whether this CPU and kernel can do it. Context: ordinary, after modules_start. */
bool call_sites_start(void);

/* The slot that the PLT entry at `address` jumps through; 0 if it is no such entry. */
uintptr_t code_slot_of(const struct image *image, uintptr_t address);

/* Makes code writable, or no longer so. It stays executable, since threads may be running in it.
 * `image` is NULL for code of our own. */
int code_allow_writing(const struct image *image, struct code_range range, bool allows);

/* When this returns, no thread runs any code as it was before. */
void code_publish(void);

/* Whether it is certain that a call of the hook returns to `site`. */
bool call_site_is_hooks(uintptr_t site);

/* Switches such a call off or on. Gives -ENOENT if it is none, -EALREADY if it is so already, or
 * the kernel's refusal to make it writable. */
int call_site_switch(uintptr_t site, bool on);

#endif
