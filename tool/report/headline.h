/* What there is to say of a profile as a whole. The texts have the program's own bytes in them. */
#ifndef TOOL_REPORT_HEADLINE_H
#define TOOL_REPORT_HEADLINE_H

#include "tool/model/profile.h"

typedef ARRAY(char *) notes;

/* Returns, for free(), something like "2.50 MB allocated". */
char *headline_total(const struct sample_type *type) __attribute__((returns_nonnull));

/* Returns, for free(), something like "262 MB at the heap's peak, 270 MB peak resident memory". */
char *headline_peak(const struct profile *profile, const struct sample_type *peak)
    __attribute__((returns_nonnull));

/* Returns, for free(), something like "1.25 s of CPU time, 1,200 calls, 4 threads". */
char *headline_of(const struct profile *profile, const struct sample_type *type)
    __attribute__((returns_nonnull));

/* Adds a line for each loss. */
void notes_add_unrecorded(notes *list, const struct profile *profile);

/* Adds a line for each kind of weight in `type` whose stack is missing or cut. */
void notes_add_gaps(notes *list, const struct profile *profile, const struct sample_type *type);

/* Both of these, in that order. */
void notes_add_losses(notes *list, const struct profile *profile, const struct sample_type *type);

/* Returns, for free(), what to say of a profile for which sampling_is_in_step() holds. */
char *headline_in_step(const struct profile *profile) __attribute__((returns_nonnull));

/* For CPU time, adds a line with the number of samples and how far they can be trusted. */
void notes_add_sampling(notes *list, const struct profile *profile, const struct sample_type *type);

/* Adds a line if idle threads have much of the weight. */
void notes_add_idle(notes *list, const struct profile *profile, const struct sample_type *type);
void notes_free(notes *list);

#endif
