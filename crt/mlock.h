/* mlockall for the program's memory alone. Most of the runtime's is never touched, but the kernel
 * would count all of it against RLIMIT_MEMLOCK, and make it resident. Context: ordinary. */
#ifndef CRT_MLOCK_H
#define CRT_MLOCK_H

/* Failure is a negative error number. */
int mlock_program(int flags);

#endif
