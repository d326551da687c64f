/* Starts the runtime, at the first of: gcrt1.o's or crt/early.c's call, our constructor, and a call
 * from another library's constructor. Until then calls are counted, but no time is. */
#ifndef CRT_START_H
#define CRT_START_H

#include "libmcount/abi/runtime_api.h"
#include "libmcount/base/compiler.h"

/* This runtime. */
INTERNAL const struct runtime_api own_api;

/* Returns the process's active runtime. Context: ordinary the first time, then anywhere. */
const struct runtime_api *start_runtime(void);

/* Calls start_runtime. False if another runtime is the active one. */
bool start_is_active(void);

/* Whether this runtime is the active one and has wholly started. It does not start it. */
bool start_is_done(void);

/* Whether the program's calls miss our wrappers. The runtime must have started. */
bool start_is_guest(void);

#endif
