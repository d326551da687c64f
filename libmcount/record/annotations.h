/* What the program says about itself through <mcount.h>: labels, buckets, markers, thread names.
 * Each does nothing unless what it would add to is recorded. Context: anywhere. */
#ifndef LIBMCOUNT_RECORD_ANNOTATIONS_H
#define LIBMCOUNT_RECORD_ANNOTATIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A runtime that is not the active one calls these of the one that is. They may be of different
 * releases, so nothing here may change. */
struct annotations {
    /* `frame` and `caller` are a struct pusher's. A scoped push returns the depth to cut back to.
     */
    size_t (*push_label)(const char *name, uintptr_t frame, uintptr_t caller, uintptr_t site,
                         bool is_scoped);
    void (*pop_label)(uintptr_t stack_pointer);
    void (*cut_labels)(size_t depth);
    void (*enter_bucket)(const char *name);
    void (*leave_bucket)(void);
    void (*name_thread)(const char *name);
    void (*mark)(const char *name, const char *text, bool with_stack);
    void (*begin_span)(const char *name, const char *text);
    void (*end_span)(void);
};

extern const struct annotations annotations_own __attribute__((visibility("hidden")));

#endif
