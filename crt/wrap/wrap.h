/* This folder holds the C library's functions that the runtime wraps, and nothing else. */
#ifndef CRT_WRAP_WRAP_H
#define CRT_WRAP_WRAP_H

#include "crt/next.h"
#include "crt/safe_read.h"
#include "gmon/run_folder.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/run_status.h"

/* Weak, so that a static link never fails over a second definition, the program's or libc.a's. */
#define WRAPPER EXPORT __attribute__((weak))

/* Whether a program that gets this environment stays a part of `mcount run`. */
static inline bool wrap_keeps_variables(char *const *environment)
{
    return run_status_program() && safe_read_variable(environment, RUN_FOLDER_VARIABLE) &&
           safe_read_variable(environment, "LD_PRELOAD");
}

/* Call these around the start of a program, by exec or in a child, so that it inherits the signals
 * that the caller believes ignored or blocked. The second is a cleanup handler, and keeps errno. */
void wrap_expose_signals(void);
void wrap_hide_signals(void *unused);

/* In a static link, whether the C library came first and has supplied some of these functions. */
bool wrap_is_displaced(void);

/* What sigaction does under each of its names. */
int wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old);

#endif
