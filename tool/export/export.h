/* The formats of `mcount export`, which docs/exports.md describes. Each writes a whole, valid file,
 * also for a profile without weight, and the same bytes for the same input. Errors are left in the
 * stream. */
#ifndef TOOL_EXPORT_EXPORT_H
#define TOOL_EXPORT_EXPORT_H

#include "tool/report/diff.h"

#include <stdio.h>

struct listings;

struct export_request {
    const struct profile *profile;
    const struct sample_type *type; /* html and pprof hold every type, and show this one first */
    struct listings *listings; /* for html, the only one that reads sources and binaries; or NULL */
    bool omits_source;         /* and instructions */

    /* What the command's filters did, which html passes on to its reader. */
    const char *filters;         /* their options, or NULL */
    const int64_t *whole_totals; /* of each type before them, or NULL */
    bool has_cut_stacks;

    bool is_bottom_up; /* for svg and folded: stacks start from their leaves */
};

void export_callgrind(const struct export_request *request, FILE *out);
void export_chrome(const struct export_request *request, FILE *out);
void export_firefox(const struct export_request *request, FILE *out);
void export_folded(const struct export_request *request, FILE *out);
void export_html(const struct export_request *request, FILE *out);
void export_pprof(const struct export_request *request, FILE *out);
void export_speedscope(const struct export_request *request, FILE *out);
void export_svg(const struct export_request *request, FILE *out);

/* For `mcount diff`. The flame graph has all functions, whatever `top` is. */
void diff_svg(const struct diff *diff, size_t top, FILE *out);

/* The page has every sample type that both profiles have, and no source code. Its table starts with
 * `top` rows, unless that is 0. */
void diff_html(const struct diff *diff, size_t top, FILE *out);

#endif
