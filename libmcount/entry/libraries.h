/* Keeps each call with the library that it was made in, as libraries come and go.
 *
 * Arcs are counted by run-time address, and get their module when they are collected. So they must
 * be collected after a library's last call, and before the first call of another at its address.
 * For that, each library keeps a list of the arcs that have an end in it. When it goes, those ends
 * become unknown, and the next call along such an arc comes here again. */
#ifndef LIBMCOUNT_ENTRY_LIBRARIES_H
#define LIBMCOUNT_ENTRY_LIBRARIES_H

#include "libmcount/table/arc.h"

/* Identifies every loaded file now, so that the hook need not ask the kernel about one later. Only
 * for a runtime that sees dlclose. Context: ordinary. */
void libraries_identify_all(void);

/* Before an arc is counted: identifies the files at those of its ends that are not known.
 * Context: hook. */
void libraries_identify(struct arc *arc);

/* Before any call is counted while a dlclose is under way. Another thread may already have loaded
 * a new library where the old one was. Context: hook. */
void libraries_verify(uintptr_t caller, uintptr_t callee);

/* The module that holds `address` has a hit path that is not supported. Its call is a loss.
 * Context: hook. */
void libraries_report_outdated(uintptr_t address);

/* The module that holds `address` is running its last destructor. Context: hook. */
void libraries_unloading(uintptr_t address);

/* Around dlclose, for libraries that were not linked with -lmcount and so give no such notice.
 * Context: ordinary. */
void libraries_before_dlclose(void);
void libraries_after_dlclose(void);

#endif
