/* Switches one call of the hook off or on, in the code of a loaded file. */
#ifndef LIBMCOUNT_CODE_CALL_SITE_H
#define LIBMCOUNT_CODE_CALL_SITE_H

#include <stdbool.h>
#include <stdint.h>

/* Returns whether this CPU and kernel can do it. Context: ordinary, after modules_start. */
bool call_sites_start(void);

/* `site` is the call's return address. Returns 0, or -EALREADY if it is so already, -ENOENT unless
 * it is certain that a call of the hook stands there, or the kernel's refusal to make it writable.
 * Context: anywhere, one thread at a time. No thread may be unmapping `site`. */
int call_site_switch(uintptr_t site, bool on);

/* When this returns, no thread runs a site as it was before. Context: anywhere. */
void call_sites_publish(void);

#endif
