/* Adding to a profile. A function that returns a number gives that of an equal thing if there is
 * one already. Strings that are passed in are copied, unless it says otherwise. */
#ifndef TOOL_MODEL_BUILD_H
#define TOOL_MODEL_BUILD_H

#include "tool/base/message.h"
#include "tool/model/profile.h"

/* Returns a profile with no types and no samples. */
struct profile *profile_new(void) __attribute__((returns_nonnull));

/* Empties the profile. Its strings, modules, functions and frames stay, with the same numbers. */
void profile_clear(struct profile *profile);

const char *profile_string(struct profile *profile, const char *text)
    __attribute__((returns_nonnull));

/* Sets `*number`. Fails if the name is there with another unit, or there are too many types. */
bool profile_add_type(struct profile *profile, const char *name, const char *unit, size_t *number,
                      struct error *error);

/* Modules are equal if their paths and build ids are. The range grows to hold that of `mapping`. */
uint32_t profile_add_module(struct profile *profile, const struct module *mapping);

/* Functions are told apart by name, module and place in the source; by system name if they have no
 * such place. So inlined and emitted copies are one function, and overloads are not. */
uint32_t profile_add_function(struct profile *profile, const struct function *function);

uint32_t profile_add_frame(struct profile *profile, const struct frame *frame);

/* Returns the frame for a label, or for a name in brackets. */
uint32_t profile_add_label(struct profile *profile, const char *name);

/* Returns the frame for an address in a function that is known only as "module+0xOFFSET". */
uint32_t profile_add_unnamed(struct profile *profile, uint32_t module, uint64_t address,
                             uint64_t offset);

uint32_t profile_add_stack(struct profile *profile, const uint32_t *frames, size_t depth);

/* Tags with nothing set, to start from. */
struct tags profile_no_tags(struct profile *profile);

/* The strings in `tags` and its others must be the profile's already. */
uint32_t profile_add_tags(struct profile *profile, const struct tags *tags);

/* Returns the sample's number, for profile_add_weight(). Each marker is a new sample. */
size_t profile_add_sample(struct profile *profile, uint32_t stack, uint32_t tags);
void profile_add_weight(struct profile *profile, size_t sample, size_t type, int64_t weight);

/* The first adds a loss that a file records; the second, one that the command itself finds. */
void profile_add_loss(struct profile *profile, struct loss loss);
void profile_add_new_loss(struct profile *profile, enum loss_kind kind, int64_t count,
                          const char *subject, const char *cause);

void profile_add_comment(struct profile *profile, const char *comment);

/* Returns the process's number. It has no command line yet, if it is new. */
uint32_t profile_add_process(struct profile *profile, int64_t pid, const char *path);

/* Cuts off the part of each span that lies before the profile's start. Add no file afterwards. */
void profile_clip_spans(struct profile *profile);

/* Adds the period in which one file was recorded. Time in which recordings overlap counts once. */
void profile_add_recording(struct profile *profile, int64_t start_ns, int64_t duration_ns);

/* Call this after each file, with the time of its last change or 0. Dates the modules it named. */
void profile_date_modules(struct profile *profile, int64_t written_ns);

#endif
