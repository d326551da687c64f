/* Decides which of its names this library has in this process.
 *
 * It comes first in the loader's search, so a name of ours wins over that of a library opened
 * later. That is right where the name would have been the C library's or another global one's, to
 * which we pass it on. But a C program has no global operator new, and each C++ plugin that it
 * opens must get its own, or its standard library's. No wrapper can tell whose is meant: after a
 * tail call, the caller is unknown. So the loader is kept from finding ours. */
#ifndef LIBMCOUNT_ALLOC_EXPORTS_H
#define LIBMCOUNT_ALLOC_EXPORTS_H

/* Hides each function that no other loaded file defines or uses. Only the first call does anything,
 * and it should come before any dlopen. Context: inside malloc, even as a sanitizer starts. */
void exports_withdraw_unused(void);

/* Gives our functions to those who search the C library first, as after RTLD_DEEPBIND, if that is
 * the allocator behind us. Its own can then no longer be looked up. Context: ordinary. */
void exports_redirect(void);

#endif
