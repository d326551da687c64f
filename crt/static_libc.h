/* In a static link our wrappers replace the C library's functions instead of preceding them. */
#ifndef CRT_STATIC_LIBC_H
#define CRT_STATIC_LIBC_H

#include "crt/libc.h"

/* Fills in the C library's inner names where it has them, and system calls for the rest. */
void static_libc_fill(struct next *table);

#endif
