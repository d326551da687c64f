/* A program that is linked with -lc before -lmcount, as rustc does it, finds the C library's
 * functions before our wrappers. So does one with -lpthread or -ldl first, before glibc 2.34.
 * Its user has still asked for the runtime, so we correct what the loader has bound. */
#ifndef CRT_REBIND_H
#define CRT_REBIND_H

#include <stdbool.h>

/* If the executable itself is linked with the runtime, makes all loaded files call our functions in
 * place of the C library's. Returns whether any of them had to be. Context: ordinary. */
bool rebind_wrappers(void);

#endif
