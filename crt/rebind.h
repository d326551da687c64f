/* Leads the program's calls to our functions where the loader would bind them to the C library's.
 * It does that in a library that is opened with RTLD_DEEPBIND. And it does so everywhere if -lc is
 * linked before -lmcount, as rustc does it, or -lpthread or -ldl before glibc 2.34.
 * Context: ordinary for rebind_start, then anywhere. */
#ifndef CRT_REBIND_H
#define CRT_REBIND_H

#include <stdbool.h>

struct rebinding {
    bool is_guest;    /* the program's calls do not reach our wrappers, and are left so */
    bool is_late;     /* some were bound to the C library, and a copy of that address may remain */
    bool covers_hook; /* no library that is opened later can get the C library's hook */
};

struct rebinding rebind_start(void);

/* The C library's function of this name, if the loader may now give ours in its place; or NULL. */
void *rebind_original(const char *name);

#endif
