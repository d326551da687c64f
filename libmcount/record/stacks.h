/* CPU time by stack. Context: anywhere, with signals blocked. */
#ifndef LIBMCOUNT_RECORD_STACKS_H
#define LIBMCOUNT_RECORD_STACKS_H

#include "libmcount/record/ledger.h"

#include <ucontext.h>

/* Threads are dealt out over this many tables, so that many threads do not crowd one. */
enum { STACKS_LEDGERS = 8 };

/* The first weight is nanoseconds. */
struct ledger *stacks_ledgers(void);

/* Records the interrupted stack, if stacks are recorded. */
void stacks_sample(const ucontext_t *context, uint64_t ns);

#endif
