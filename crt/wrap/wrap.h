/* This folder holds the C library's functions that the runtime wraps, and nothing else. */
#ifndef CRT_WRAP_WRAP_H
#define CRT_WRAP_WRAP_H

#include "crt/next.h"
#include "libmcount/base/compiler.h"

/* Weak, so that a static link never fails over a second definition, the program's or libc.a's. */
#define WRAPPER EXPORT __attribute__((weak))

#endif
