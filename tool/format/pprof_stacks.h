/* Turns one file's lists of locations into the profile's stacks. For the reader's own parts. */
#ifndef TOOL_FORMAT_PPROF_STACKS_H
#define TOOL_FORMAT_PPROF_STACKS_H

#include "tool/format/namer.h"
#include "tool/format/pprof_file.h"

/* Adds the file's mappings to the profile. */
struct pprof_stacks *pprof_stacks_new(struct profile *profile, const struct pprof_file *file,
                                      const struct namer *namer) __attribute__((returns_nonnull));
void pprof_stacks_free(struct pprof_stacks *stacks);

/* Has the namer name the generated code of the file's process. Call it before the two below. */
void pprof_stacks_name_generated(struct pprof_stacks *stacks, int64_t pid, int64_t start_ns);

/* Returns, for free(), the name of the variable at a run-time address, or else that in digits. */
char *pprof_stacks_name_data(const struct pprof_stacks *stacks, uint64_t address);

/* Fails if the file's inlined functions take it over the limit of frames. That is much quicker to
 * find out here than by adding stacks until pprof_stacks_add() fails. */
bool pprof_stacks_check_size(struct pprof_stacks *stacks, struct error *error);

/* Sets `*stack` to a sample's, with inlined frames and with labels in their places. With `is_arc`,
 * the leaf is only the function that was called, without what is inlined in it. */
bool pprof_stacks_add(struct pprof_stacks *stacks, const Pprof__Sample *sample, bool is_arc,
                      uint32_t *stack, struct error *error);

#endif
