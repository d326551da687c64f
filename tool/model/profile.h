/* The one model of a profile: every reader adds to it, and every command and export reads it.
 *
 * Things are numbered from 0 and refer to each other by number. Equal things are stored once, so
 * equal numbers mean equal things. Strings are interned too: never NULL, "" when unknown, and equal
 * only if their pointers are. They are the program's bytes, and need tool/base/text.h on the way
 * out. Weights are never negative, and their sums stop at INT64_MAX. */
#ifndef TOOL_MODEL_PROFILE_H
#define TOOL_MODEL_PROFILE_H

#include "gmon/conventions.h"
#include "gmon/losses.h"
#include "gmon/sample_types.h"
#include "gmon/statistics.h"
#include "tool/base/keys.h"
#include "tool/model/periods.h"

enum {
    NO_MODULE = 0,   /* modules.items[0], whose strings are "" */
    EMPTY_STACK = 0, /* of a marker that was made without one */
    ABSENT = -1,     /* for the numbers in struct tags */
    PROFILE_MOST_TYPES = 64,
};

/* An executable or a library, in all the processes that had it. */
struct module {
    const char *path;
    const char *name;     /* the path's last part */
    const char *build_id; /* in hexadecimal */
    /* The extent of its code where it was first seen, and the offset of `start` in the file. */
    uint64_t start, limit, offset;
    /* Of the profile files that name the module: when the earliest began to record (or was written,
     * if it does not say), and when the latest was written. Since 1970, or 0 if unknown. */
    int64_t first_run_ns, last_written_ns;
    bool is_undated; /* belongs to tool/model */
};

enum function_kind {
    FUNCTION_NATIVE,
    FUNCTION_UNNAMED, /* native, with no symbol: "module+0xOFFSET" */
    FUNCTION_LABEL,   /* the program's own */
    FUNCTION_SPECIAL, /* in brackets: [discarded], [profiler], a bucket and so on */
};

/* Two functions may have the same name: static ones, overloads, those of different modules. */
struct function {
    const char *name;        /* demangled, without parameters */
    const char *system_name; /* the linker's */
    const char *file;        /* where it is defined */
    uint32_t line;
    uint32_t module;
    enum function_kind kind;
};

/* One row of a stack. An address in inlined code is several frames. */
struct frame {
    uint64_t address; /* within the module's start and limit; 0 if there is none */
    const char *file; /* of `line`; nearly always the function's */
    uint32_t function;
    uint32_t line;   /* 0 if unknown */
    bool is_inlined; /* into the next frame outwards, which has the same address */
};

struct stack {
    const uint32_t *frames; /* the leaf first, with labels in their places */
    size_t depth;
};

/* What profile.proto calls a Label of a sample. It has `text`, or else `number` and `unit`. */
struct tag {
    const char *key, *text, *unit;
    int64_t number;
};

/* All of a sample's tags. Those for its process, thread and time have fields. Any other is in
 * `others`, and is merged and written without being interpreted. */
struct tags {
    int64_t pid, tid, rank; /* each may be ABSENT */
    int64_t time;           /* nanoseconds since 1970, or ABSENT when not on the timeline */
    int64_t duration;       /* nanoseconds, or ABSENT if it is no span */
    int64_t run;            /* of a repeated command, from 1; or ABSENT */
    const char *thread;
    const char *marker; /* its name */
    const char *text;
    const struct tag *others;
    uint32_t other_count;
    bool is_marker;
};

#define NO_TAGS(empty)                                                                         \
    ((struct tags){ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, .thread = (empty), (empty), \
                   (empty)})

/* No two have the same stack and tags, except markers. Their weights are in the types. */
struct sample {
    uint32_t stack; /* for profile_stack(); empty only if the sample has no weight */
    uint32_t tags;  /* for profile_tags() */
};

struct sample_type {
    const char *name, *unit;
    enum type_id id;
    int64_t *values; /* one for each sample; most are 0 */
    int64_t total;
    /* True for "calls": a stack is a callee and then, if known, its caller's frames. Only the leaf
     * has the weight. */
    bool is_arcs;
};

/* "not recorded: COUNT WHAT" */
struct loss {
    enum loss_kind kind;
    const char *what; /* only to be shown */
    int64_t count;
};

/* A pid comes more than once if it called exec, in the order of its programs. */
struct process {
    int64_t pid;
    const char *path;
    const char *command; /* its command line, as a shell takes it */
    const char *title;   /* that it has written over that, or "" */
};

struct heap_size {
    int64_t time, bytes;
};

/* A sample's weight in a type that is a level of memory, and not a sum. */
struct memory_part {
    size_t sample, type;
    int64_t amount;
};

typedef ARRAY(struct memory_part) memory_parts;

/* A process's memory; see tool/model/footprint.h. */
struct footprint {
    int64_t pid, rank;             /* each may be ABSENT */
    int64_t peak_resident;         /* or ABSENT; kept under no rank, as files give only a pid */
    int64_t peak_heap;             /* its peak_space, before any filter */
    ARRAY(struct heap_size) sizes; /* in no order */

    /* The rest belongs to tool/model. */
    memory_parts peak_parts, in_use_parts;
    int64_t new_peak;  /* the peak in the file that is being added */
    int64_t in_use_ns; /* when the file ended that `in_use_parts` are from */
};

/* Statistics of the samples behind the CPU time, summed over the files that have them. */
struct sampling {
    bool is_known;
    int64_t count;       /* of samples */
    int64_t expected;    /* from the CPU time of the threads that had timers */
    int64_t ns;          /* the weight of the samples, before any filter */
    bool has_statistics; /* files of earlier releases have none */
    int64_t statistics[STATISTICS];
    enum tick_cause tick_cause; /* of the file with the most samples on the tick */
    int64_t most_tick_samples;  /* belongs to tool/format */
};

struct profile {
    ARRAY(struct sample_type) types;
    ARRAY(struct sample) samples;
    ARRAY(struct frame) frames;
    ARRAY(struct function) functions; /* some may be in no stack */
    ARRAY(struct module) modules;
    ARRAY(struct loss) losses;
    ARRAY(struct process) processes;
    ARRAY(struct footprint) footprints;
    ARRAY(const char *) comments; /* those that are neither losses nor processes */

    int64_t new_threads; /* that were started, whether or not a sample names them */
    int64_t alloc_bytes; /* the largest MCOUNT_ALLOC_BYTES of any process; 0 if unknown */
    size_t default_type;
    uint32_t executable; /* the first file's module for it, or NO_MODULE */
    int64_t start_ns;    /* since 1970; 0 if unknown */
    int64_t duration_ns; /* by the wall clock; 0 if unknown */
    periods recordings;  /* when the files that say so were recorded */
    const char *period_type, *period_unit;
    int64_t period; /* between samples; 0 if unknown */
    struct sampling sampling;
    int64_t runs;       /* the highest in any tags; see tool/model/runs.h */
    int64_t averaged;   /* the number of runs that the weights are the mean of, or 0 */
    int64_t adding_run; /* the run that new files belong to, or 0 */
    bool has_samples_of_no_run;
    bool is_narrowed;     /* a filter has taken samples out */
    const char *left_out; /* a library's gmon.out that belongs to it and was not read, or NULL */
    bool has_windows;     /* files with one pid are of one process at different times */

    /* The rest belongs to tool/model. */
    struct keys strings, stacks, tags, other_tags;
    struct keys module_keys, function_keys, frame_keys, sample_keys;
    struct keys loss_keys, process_keys, comment_keys, footprint_keys;
    ARRAY(struct tags) tag_list;
    ARRAY(struct lock) locks;
    struct keys lock_keys, idle_threads;
    bool knows_idle;
    int64_t end_ns, undated_start_ns;
};

/* tool/model/build.h makes a profile, and adds to it. */
void profile_free(struct profile *profile);

/* Stacks and tags are numbered below these counts. */
size_t profile_stack_count(const struct profile *profile);
size_t profile_tags_count(const struct profile *profile);

struct stack profile_stack(const struct profile *profile, uint32_t stack);
const struct tags *profile_tags(const struct profile *profile, uint32_t tags);

/* The one of `others` that has this key, or NULL. */
const struct tag *tags_find(const struct tags *tags, const char *key);

static inline const struct function *profile_function_of(const struct profile *profile,
                                                         uint32_t frame)
{
    return &profile->functions.items[profile->frames.items[frame].function];
}

/* The file name of the function's module, or "". */
static inline const char *profile_module_name(const struct profile *profile,
                                              const struct function *function)
{
    return profile->modules.items[function->module].name;
}

static inline const struct type_descriptor *type_about(const struct sample_type *type)
{
    return &type_descriptors[type->id];
}

/* The type that a user means by this name, or TYPE_FOREIGN. */
enum type_id type_id_typed(const char *typed);

/* These return NULL if there is no such type. */
const struct sample_type *profile_find_type(const struct profile *profile, enum type_id id);
const struct sample_type *profile_find_named_type(const struct profile *profile, const char *name);

/* For a name that a user typed: an exact match wins, or else case and outer spaces are ignored.
 * NULL gives the default type. */
const struct sample_type *profile_match_type(const struct profile *profile, const char *typed);

/* Puts the names of the types in `list`, with commas between them, for a message. */
void profile_list_types(const struct profile *profile, char *list, size_t size);

/* What follows `start` in the first comment that begins so, or NULL. */
const char *profile_comment(const struct profile *profile, const char *start);

/* Sums the counts of all the losses in which this thing was lost. */
int64_t profile_lost(const struct profile *profile, enum lost lost);

/* The path of the last program that a process ran, or "". It searches all the processes. */
const char *profile_program_of(const struct profile *profile, int64_t pid);

/* The title of that program, or "". */
const char *profile_title_of(const struct profile *profile, int64_t pid);

/* Returns, for free(), each stack's weight summed over all tags, by the stack's number. */
int64_t *profile_stack_weights(const struct profile *profile, const struct sample_type *type)
    __attribute__((returns_nonnull));

#endif
