/* Where a function of a profile lies in its binary, and the instructions there. Looking at the code
 * adds functions and frames to the profile. */
#ifndef TOOL_ANNOTATE_INSTRUCTIONS_H
#define TOOL_ANNOTATE_INSTRUCTIONS_H

#include "tool/annotate/disassemble.h"
#include "tool/annotate/lines.h"

struct function_code {
    struct profile *profile;
    struct symbolizer *symbolizer;
    const struct source *source;
    uint32_t function;
    /* In order: its own code with the cold part, and the functions that the profile has it inlined
     * in. */
    ARRAY(struct code_part {
        struct extent extent;
        bool is_own;
    })
    parts; /* free(parts.items) */
};

/* Fails if the function is in no file, or the binary is missing or is another build. Then
 * `*is_other_build` says which. */
bool function_code_find(struct function_code *code, bool *is_other_build, struct error *error);

/* The last line of the function's file that it has code for; or 0. */
uint32_t function_code_last_line(const struct function_code *code);

/* Fills an empty list, without weights. After a failure too, end it with instructions_free(). */
bool instructions_read(const struct function_code *code, instructions *list, struct error *error);

/* Sets their costs. */
void instructions_weigh(const struct function_code *code, const struct scales *scales,
                        instructions *list);

void instructions_free(instructions *list);

#endif
