/* The program's markers: instants and spans. Samples with times have a buffer of their own in
 * source/cpu.c, so a flood of one kind cannot crowd out the other. Context: anywhere. */
#ifndef LIBMCOUNT_SOURCE_TIMELINE_H
#define LIBMCOUNT_SOURCE_TIMELINE_H

#include "libmcount/source/source.h"

bool timeline_is_on(void);

/* The timeline is on, the thread has its stack context, and the strings may be NULL. */
void timeline_mark(const char *name, const char *text, bool with_stack);
void timeline_begin_span(const char *name, const char *text);
void timeline_end_span(void);

#endif
