/* Keeps each call with the library that it was made in, as libraries come and go.
 *
 * Arcs are counted by run-time address, and get their module when they are collected. So they must
 * be collected after a library's last call, and before the first call of another at its address. */
#ifndef LIBMCOUNT_RECORD_LIBRARIES_H
#define LIBMCOUNT_RECORD_LIBRARIES_H

#include <stdint.h>

/* Before a new arc is counted: identifies the files at its two ends. Context: hook. */
void libraries_meet(uintptr_t caller, uintptr_t callee);

/* Before any call is counted while a dlclose is under way. Another thread may already have loaded
 * a new library where the old one was. Context: hook. */
void libraries_verify(uintptr_t callee);

/* The module that holds `address` is running its last destructor. Context: hook. */
void libraries_unloading(uintptr_t address);

/* Around dlclose, for libraries that were not linked with -lmcount and so give no such notice.
 * Context: ordinary. */
void libraries_before_dlclose(void);
void libraries_after_dlclose(void);

#endif
