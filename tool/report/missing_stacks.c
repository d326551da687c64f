/* Why some of a profile's weight has no stack, or only a part of one. */
#include "tool/report/remarks.h"

#include "tool/base/amount.h"
#include "tool/model/sampling.h"
#include "tool/model/summary.h"
#include "tool/model/waits.h"
#include "tool/report/headline.h"
#include "tool/symbol/binary.h"

#include <math.h>
#include <string.h>

enum flaw {
    FLAW_DISCARDED,
    FLAW_NO_STACKS,
    FLAW_TOO_DEEP,
    FLAW_GENERATED,
    FLAW_NO_UNWIND_DATA,
    FLAW_UNKNOWN,
    FLAW_KERNEL,
    FLAW_ENTRY_POINT,
    FLAWS
};

struct flaws {
    int64_t weights[FLAWS];
    enum flaw *of_stack;
    int64_t *by_module; /* of FLAW_NO_UNWIND_DATA */
    size_t depth;       /* the most frames that a stack could have */
    bool has_stacks;
};

static bool is_special(const struct function *function, const char *name)
{
    return function->kind == FUNCTION_SPECIAL && strcmp(function->name, name) == 0;
}

/* Returns the function where a truncated stack's walk ended. Labels may lie outside it. */
static const struct function *outermost_code(const struct profile *profile, struct stack stack)
{
    size_t i = stack.depth > 1 ? stack.depth - 2 : 0;
    while (i > 0 && profile_function_of(profile, stack.frames[i])->kind == FUNCTION_LABEL)
        i--;
    return profile_function_of(profile, stack.frames[i]);
}

static bool is_generated(const struct profile *profile, const struct function *function)
{
    return is_special(function, NAME_GENERATED) ||
           strcmp(profile_module_name(profile, function), NAME_GENERATED) == 0;
}

static enum flaw flaw_of(const struct profile *profile, const struct flaws *flaws,
                         struct stack stack)
{
    const struct function *root = profile_function_of(profile, stack.frames[stack.depth - 1]);
    if (!is_special(root, NAME_TRUNCATED))
        return is_special(root, NAME_DISCARDED)                          ? FLAW_DISCARDED
               : is_special(root, NAME_UNKNOWN)                          ? FLAW_UNKNOWN
               : is_special(root, NAME_KERNEL)                           ? FLAW_KERNEL
               : !flaws->has_stacks && strcmp(root->name, "_start") == 0 ? FLAW_ENTRY_POINT
                                                                         : FLAWS;
    size_t depth = 0;
    for (size_t i = 0; i < stack.depth; i++)
        depth += !profile->frames.items[stack.frames[i]].is_inlined;
    return flaws->depth == 0                                       ? FLAW_NO_STACKS
           : depth >= flaws->depth                                 ? FLAW_TOO_DEEP
           : is_generated(profile, outermost_code(profile, stack)) ? FLAW_GENERATED
                                                                   : FLAW_NO_UNWIND_DATA;
}

static struct flaws flaws_of(const struct profile *profile, const struct sample_type *type)
{
    const char *depth = profile_comment(profile, COMMENT_DEPTH);
    struct flaws flaws = {.by_module = allocate(profile->modules.count, sizeof *flaws.by_module),
                          .depth = depth ? strtoul(depth, NULL, 10) : USUAL_DEPTH,
                          .has_stacks = type->is_arcs || summary_has_stacks(profile, type)};
    int64_t *weights = profile_stack_weights(profile, type);
    flaws.of_stack = allocate(profile_stack_count(profile), sizeof *flaws.of_stack);
    for (uint32_t i = EMPTY_STACK + 1; i < profile_stack_count(profile); i++) {
        struct stack stack = profile_stack(profile, i);
        enum flaw flaw = weights[i] > 0 ? flaw_of(profile, &flaws, stack) : FLAWS;
        flaws.of_stack[i] = flaw;
        if (flaw != FLAWS)
            amount_add(&flaws.weights[flaw], weights[i]);
        if (flaw == FLAW_NO_UNWIND_DATA)
            amount_add(&flaws.by_module[outermost_code(profile, stack)->module], weights[i]);
    }
    free(weights);
    return flaws;
}

/* As after a static link. */
static bool lacks_unwind_index(const struct module *module)
{
    struct binary *binary = binary_open(module->path, &(struct error){""});
    if (!binary)
        return false;
    bool lacks_it = strcasecmp(binary->build_id, module->build_id) == 0 &&
                    binary_section(binary, ".eh_frame", &(GElf_Shdr){0}) &&
                    !binary_section(binary, ".eh_frame_hdr", &(GElf_Shdr){0});
    binary_close(binary);
    return lacks_it;
}

static char *without_unwind_data(const struct profile *profile, const struct flaws *flaws)
{
    size_t heaviest = NO_MODULE;
    for (size_t i = 0; i < profile->modules.count; i++)
        heaviest = flaws->by_module[i] > flaws->by_module[heaviest] ? i : heaviest;
    if (heaviest != NO_MODULE && lacks_unwind_index(&profile->modules.items[heaviest]))
        return format_string(
            NAME_TRUNCATED ": %s has no index to its unwind data; link it with -Wl,--eh-frame-hdr",
            profile->modules.items[heaviest].name);
    return format_string(NAME_TRUNCATED ": the walk ended in code with no unwind data%s%s",
                         heaviest == NO_MODULE ? ""
                         : flaws->by_module[heaviest] < flaws->weights[FLAW_NO_UNWIND_DATA]
                             ? ", most often in "
                             : ", in ",
                         profile->modules.items[heaviest].name);
}

static int64_t weight_in_no_process(const struct profile *profile, const struct sample_type *type)
{
    int64_t weight = 0;
    for (size_t i = 0; profile->processes.count > 0 && i < profile->samples.count; i++)
        if (profile_tags(profile, profile->samples.items[i].tags)->pid == ABSENT)
            amount_add(&weight, type->values[i]);
    return weight;
}

/* A thread can end before its first sample, but only if it is short. */
static bool fits_short_threads(const struct profile *profile, const struct sample_type *type,
                               int64_t weight)
{
    const double seconds_between_samples = 0.01; /* at most, unless the period is longer */
    double period = fmax((double)profile->period * amount_seconds_in(profile->period_unit),
                         seconds_between_samples);
    return (double)weight * amount_seconds_in(type->unit) <=
           2 * ((double)census_of(profile).threads + 1) * period;
}

/* What follows "no sample saw it". */
static const char *cause_of_unknown(const struct profile *profile, const struct sample_type *type,
                                    int64_t weight)
{
    enum { FEW_THREADS = 8 };
    const int64_t *statistics = profile->sampling.statistics;
    bool is_outside_files = weight_in_no_process(profile, type) > weight / 2;
    if (profile_lost(profile, LOST_ENDING) && (is_outside_files || type->id != TYPE_CPU))
        return "; it came after the last checkpoint of a process that was cut short";
    if (type->id == TYPE_BLOCKING)
        return "; the lock was held, but no sample or look met its holder then";
    if (type->id != TYPE_CPU)
        return "";
    if (statistics[STAT_BLOCKED_NS] > weight / 2)
        return "; the sampling signal was blocked or taken";
    if (statistics[STAT_MISSED_NS] > weight / 2 || sampling_is_in_step(profile))
        return "; the program ran between the kernel's ticks";
    if (profile_lost(profile, LOST_CPU_TIME))
        return ", for the cause that is given with the CPU time that was not recorded";
    bool is_little = fits_short_threads(profile, type, weight);
    if (profile_lost(profile, LOST_RUN) && (is_outside_files || is_little))
        return "; it went to the programs that left no profile";
    if (is_outside_files)
        return "; it went to processes that were too short for a sample";
    if (is_little)
        return census_of(profile).threads > FEW_THREADS
                   ? "; it went to threads that were too short for a sample"
               : waits_took_most(profile) ? "; the program mostly waited"
                                          : "; the run was very short, so give it more work";
    return profile->sampling.has_statistics ? "; it probably went to threads that the C library or "
                                              "the kernel started, as for SIGEV_THREAD or io_uring"
                                            : "";
}

/* Returns it for free(). */
static char *describe(enum flaw flaw, const struct profile *profile, const struct sample_type *type,
                      const struct flaws *flaws)
{
    switch (flaw) {
    case FLAW_DISCARDED:
        return copy_string(NAME_DISCARDED ": the table of stacks was full; raise MCOUNT_STACKS");
    case FLAW_NO_STACKS:
        return copy_string(NAME_TRUNCATED
                           ": stacks were not recorded; set MCOUNT_PPROF, or use 'mcount run'");
    case FLAW_TOO_DEEP:
        return format_string(NAME_TRUNCATED ": deeper than %zu frames; raise MCOUNT_DEPTH",
                             flaws->depth);
    case FLAW_GENERATED:
        return copy_string(NAME_TRUNCATED
                           ": generated code keeps no frame pointer, so its callers are not known");
    case FLAW_UNKNOWN:
        return format_string(NAME_UNKNOWN ": no sample saw it%s",
                             cause_of_unknown(profile, type, flaws->weights[flaw]));
    case FLAW_KERNEL:
        return copy_string(NAME_KERNEL
                           ": time in the kernel that no tick met, so its stack is not known");
    case FLAW_ENTRY_POINT:
        return format_string("in _start: that is loading, exit and other time with no profiled "
                             "function on its stack; %s",
                             flaws->weights[flaw] < SHORT_RUN_CPU_NS
                                 ? "the run was very short, so give it more work"
                                 : "'mcount run' tells them apart");
    default: return without_unwind_data(profile, flaws);
    }
}

/* The share that is too small for a remark. */
static double usual_share(enum flaw flaw, const struct sample_type *type)
{
    const double few_seconds = SHORT_RUN_CPU_NS * 1e-9;
    double seconds = (double)type->total * amount_seconds_in(type->unit);
    if (flaw < FLAW_UNKNOWN)
        return flaw == FLAW_DISCARDED ? 0 : 0.0005;
    return seconds > 0 ? fmin(0.25, fmax(waits_are_in(type) ? 0.25 : 0.05, few_seconds / seconds))
                       : 1;
}

/* All the stacks of one flaw start with the same row. */
static void find_part(struct remark_part *part, const struct profile *profile,
                      const struct flaws *flaws, enum flaw flaw)
{
    for (uint32_t i = EMPTY_STACK + 1; i < profile_stack_count(profile); i++) {
        if (flaws->of_stack[i] != flaw)
            continue;
        struct stack stack = profile_stack(profile, i);
        if (part->stacks.count == 0)
            ARRAY_ADD(part->functions,
                      profile->frames.items[stack.frames[stack.depth - 1]].function);
        ARRAY_ADD(part->stacks, i);
    }
}

void remarks_add_missing_stacks(remarks *list, const struct remark_subject *subject)
{
    static const char *const codes[FLAWS] = {"discarded", "unrecorded_stacks", "too_deep",
                                             "generated", "no_unwind_data",    "unknown",
                                             "kernel",    "entry_point"};
    const struct sample_type *type = subject->type;
    struct flaws flaws = flaws_of(subject->profile, type);
    for (enum flaw flaw = 0; flaw < FLAWS; flaw++) {
        if ((double)flaws.weights[flaw] <= usual_share(flaw, type) * (double)type->total)
            continue;
        /* A stack that was too deep no longer looks so once some of its frames are hidden. */
        char *text = flaw == FLAW_NO_UNWIND_DATA && subject->has_cut_stacks
                         ? copy_string(NAME_TRUNCATED ": a report without filters gives the cause")
                         : describe(flaw, subject->profile, type, &flaws);
        struct remark *remark =
            REMARK(list, codes[flaw], REMARK_WARNS, "%s is %s",
                   amount_format_share(flaws.weights[flaw], type->total).text, text);
        if (subject->is_for_page)
            find_part(&remark->part, subject->profile, &flaws, flaw);
        free(text);
    }
    free(flaws.of_stack);
    free(flaws.by_module);
}
