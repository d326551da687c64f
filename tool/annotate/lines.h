/* The weight and the calls of each line of a function, and of the code that is inlined there. */
#ifndef TOOL_ANNOTATE_LINES_H
#define TOOL_ANNOTATE_LINES_H

#include "tool/model/summary.h"

/* What is summed. */
struct scales {
    const struct profile *profile;
    const struct sample_type *type;
    const bool *is_tail_call; /* by stack */
};

struct callee {
    uint32_t function;
    bool is_tail_call; /* by another callee, and so not among the line's calls */
    int64_t calls;
};

struct line {
    uint32_t function;
    uint32_t
        depth; /* 0 for the function's own; above, it is inlined at the last line of less depth */
    const char *file;
    uint32_t number;              /* 0 for the code that has no line */
    struct cost cost;             /* with the calls that it made, also from inlined code */
    ARRAY(struct callee) callees; /* of its own code, the most called first */
};

typedef ARRAY(struct line) lines;

/* Returns the lines with weight or calls, and all those of the function's file from `first` to
 * `last`, in the order that they are shown. */
lines lines_of(const struct scales *scales, uint32_t function, uint32_t first, uint32_t last);
void lines_free(lines *list);

/* One place where a function is in a stack that has weight or calls. */
struct occurrence {
    uint32_t stack;       /* the same comes again under recursion */
    struct stack chain;   /* the frames at that address, from the innermost to the function's */
    struct cost cost;     /* what the innermost frame has, and the calls that it made */
    struct callee callee; /* its calls may be 0 */
};

void occurrences_visit(const struct scales *scales, uint32_t function,
                       void (*visit)(const struct occurrence *occurrence, void *context),
                       void *context);

#endif
