/* What `mcount annotate` shows of one function. */
#ifndef TOOL_ANNOTATE_LISTING_H
#define TOOL_ANNOTATE_LISTING_H

#include "tool/annotate/instructions.h"
#include "tool/annotate/lines.h"
#include "tool/annotate/source_text.h"

struct listing {
    uint32_t function;
    struct cost cost; /* as in a report */
    lines lines;
    instructions instructions;
};

/* The listings of one command. The fields after the options start as zeros. */
struct listings {
    struct profile *profile;
    struct symbolizer *symbolizer;
    const struct sample_type *type;
    source_folders folders;
    bool wants_instructions;
    bool folds_nothing;
    bool is_quiet; /* about source files */

    ARRAY(struct listing) list;
    bool *is_tail_call;
    struct keys text_keys;
    ARRAY(struct source_text) texts;
};

/* Call it only after the filters. */
struct scales listings_scales(struct listings *listings, const struct sample_type *type);

/* A function that has no lines gets its instructions, and a message that says so. */
bool listings_add(struct listings *listings, uint32_t function, struct cost cost,
                  struct error *error);

/* The text of a line of a function, or "". The user is told once of each file that is missing or
 * has changed. */
const char *listings_text(struct listings *listings, uint32_t function, const char *file,
                          uint32_t line) __attribute__((returns_nonnull));

void listings_free(struct listings *listings);

void listings_print_text(struct listings *listings, FILE *out);
void listings_print_json(struct listings *listings, FILE *out);

#endif
