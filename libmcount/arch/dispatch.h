/* With syscall user dispatch, a thread has the kernel turn its system calls into SIGSYS, for as
 * long as a byte of its own, the selector, is not 0. The runtime's calls must get through. Context:
 * anywhere. */
#ifndef LIBMCOUNT_ARCH_DISPATCH_H
#define LIBMCOUNT_ARCH_DISPATCH_H

/* `selector` is the calling thread's from now on, or NULL. Returns the one before. */
volatile char *dispatch_set_selector(volatile char *selector);

/* Lets system calls through, and returns what dispatch_close needs to undo that. */
char dispatch_open(void);
void dispatch_close(char before);

/* arch_syscall, between those two. */
long dispatch_bypass(long number, long a, long b, long c, long d, long e, long f);

#endif
