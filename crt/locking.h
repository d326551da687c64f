/* mlockall for the program's memory alone. Most of the runtime's is never touched, but the kernel
 * would count all of it against the program's limit, and fill it. Context: ordinary. */
#ifndef CRT_LOCKING_H
#define CRT_LOCKING_H

/* Failure is a negative error number. */
int locking_lock_all(int flags);

#endif
