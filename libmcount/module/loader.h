/* Asks the dynamic loader, without taking its lock. configure picks one of the loader_*.c files. */
#ifndef LIBMCOUNT_MODULE_LOADER_H
#define LIBMCOUNT_MODULE_LOADER_H

#include "libmcount/module/image.h"

/* Finds the shared library that may hold `address`. The caller must know that no thread is
 * unmapping that address. Context: anywhere, once the runtime has started. */
bool loader_find(const struct image *executable, uintptr_t address, struct image *image);

#endif
