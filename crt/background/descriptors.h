/* A table of descriptors for the runtime's thread alone, so that the program never sees ours. */
#ifndef CRT_BACKGROUND_DESCRIPTORS_H
#define CRT_BACKGROUND_DESCRIPTORS_H

#include <stdbool.h>

/* Gives the calling thread an empty table: a copy would keep the program's pipes open. Returns 0,
 * or a negative error number. */
int descriptors_unshare(void);

/* Puts the program's standard error in that table, or returns false. Either way, descriptors 0 to 2
 * are in use until descriptors_return_stderr. */
bool descriptors_borrow_stderr(void);
void descriptors_return_stderr(void);

#endif
