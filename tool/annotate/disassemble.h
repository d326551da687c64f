/* A binary's instructions as text, from binutils' objdump. */
#ifndef TOOL_ANNOTATE_DISASSEMBLE_H
#define TOOL_ANNOTATE_DISASSEMBLE_H

#include "tool/model/summary.h"
#include "tool/symbol/symbolizer.h"

struct instruction {
    struct extent extent; /* at link time */
    char *text;           /* for free() */
    uint64_t target;      /* of a direct jump or call; or 0 */

    /* instructions.c sets the rest. */
    bool is_target;     /* of a jump within the function */
    struct stack chain; /* its frames, from the innermost inlined one to the function's own */
    struct cost cost;   /* with the calls that it made */
};

typedef ARRAY(struct instruction) instructions;

/* Adds those in the extent. The text of a jump or call ends with the address of its target. */
bool disassemble(const struct source *source, struct extent extent, instructions *list,
                 struct error *error);

#endif
