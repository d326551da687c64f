/* Looks at the threads that hold a wanted lock while they wait themselves. Those that run are seen
 * by their own samples. Context: the runtime's own thread. */
#ifndef LIBMCOUNT_ENTRY_HOLDERS_H
#define LIBMCOUNT_ENTRY_HOLDERS_H

#include "libmcount/stack/context.h"

/* The look stands for `ns`. Stacks are walked in `room`. */
void holders_look(struct stack_context *room, uint64_t ns);

#endif
