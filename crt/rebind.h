/* Redirects the program's calls to our functions where the loader would bind them to the C
 * library's. That happens in a library opened with RTLD_DEEPBIND, and everywhere if -lmcount is
 * linked after -lc (as by rustc) or, before glibc 2.34, after -lpthread or -ldl.
 * Context: ordinary for rebind_start, then anywhere. */
#ifndef CRT_REBIND_H
#define CRT_REBIND_H

#include <stdbool.h>

struct rebinding {
    bool is_guest;    /* the program's calls miss our wrappers, and are not rebound */
    bool is_late;     /* some were bound to the C library, and a copy of that address may remain */
    bool covers_hook; /* no library that is opened later can get the C library's hook */
};

struct rebinding rebind_start(void);

/* The C library's function of this name, if the loader may now give ours in its place; or NULL. */
void *rebind_original(const char *name);

#endif
