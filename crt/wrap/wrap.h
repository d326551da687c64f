/* This folder holds the C library's functions that the runtime wraps, and nothing else. */
#ifndef CRT_WRAP_WRAP_H
#define CRT_WRAP_WRAP_H

#include "crt/next.h"
#include "libmcount/base/compiler.h"

/* Weak, so that a static link never fails over a second definition, the program's or libc.a's. */
#define WRAPPER EXPORT __attribute__((weak))

/* What sigaction does under each of its names. */
int wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old);

#endif
