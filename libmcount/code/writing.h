/* Makes code writable while it is changed. It stays executable, since threads may be running in it.
 * Context: anywhere, one thread at a time. */
#ifndef LIBMCOUNT_CODE_WRITING_H
#define LIBMCOUNT_CODE_WRITING_H

#include "libmcount/module/module.h"

/* Returns whether the kernel can do what writing_publish needs. Context: ordinary. */
bool writing_start(void);

/* Lets the bytes be written until the next call of writing_open or writing_close. `image` is NULL
 * for code of our own. A page stays writable until writing_close, so that many changes to it cost
 * the system calls of one. Returns 0, or the kernel's refusal as a negative error number. */
int writing_open(const struct image *image, uintptr_t address, size_t size);

/* Gives the pages their protection back. */
void writing_close(void);

/* When this returns, no thread runs any code as it was before. */
void writing_publish(void);

#endif
