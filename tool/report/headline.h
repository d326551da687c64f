/* What there is to say of a profile as a whole. The texts have the program's own bytes in them. */
#ifndef TOOL_REPORT_HEADLINE_H
#define TOOL_REPORT_HEADLINE_H

#include "tool/model/profile.h"

/* Returns, for free(), something like "2.50 MB allocated". */
char *headline_total(const struct sample_type *type) __attribute__((returns_nonnull));

/* Returns, for free(), something like "262 MB at the heap's peak, 270 MB peak resident memory". */
char *headline_peak(const struct profile *profile, const struct sample_type *peak)
    __attribute__((returns_nonnull));

/* Returns, for free(), something like "1.25 s of CPU time, 1,200 calls, 4 threads". */
char *headline_of(const struct profile *profile, const struct sample_type *type)
    __attribute__((returns_nonnull));

/* Returns, for free(), something like "1.00 s user, 250 ms system, 900 page faults". NULL if that
 * is not known. */
char *headline_usage(const struct profile *profile);

struct census {
    int64_t processes, threads;
};

struct census census_of(const struct profile *profile);

#endif
