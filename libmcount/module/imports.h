/* The program, or any library that comes before the C library, may define a function that we call.
 * We start before their constructors, so it may not work yet, or may tell us a faked time.
 * Context: ordinary, and inside malloc. */
#ifndef LIBMCOUNT_MODULE_IMPORTS_H
#define LIBMCOUNT_MODULE_IMPORTS_H

/* The function to call for our own ends, or NULL. It is the C library's; or that of a sanitizer,
 * which starts itself when it is first called and must see every thread.
 *
 * After dlmopen it is still the program's C library: only that one runs its exit and fork handlers,
 * and the thread keys of another would collide with its own. */
void *imports_find(const char *name);

/* Makes the calling library use those functions, but for what it does in the program's name. Call
 * it before anything of the C library's. libmcount.a shares the executable's bindings, and leaves
 * them alone. */
void imports_bind(void);

#endif
