#include "tool/report/headline.h"

#include "tool/base/amount.h"
#include "tool/model/footprint.h"
#include "tool/model/sampling.h"
#include "tool/model/waits.h"

#include <math.h>
#include <string.h>

enum { FEW_THREADS = 8, FEW_SAMPLES = 100 };

static char *with_count(char *text, int64_t count, const char *things)
{
    char *longer = format_string("%s, %s %s", text, amount_format_count(count).text, things);
    free(text);
    return longer;
}

char *headline_total(const struct sample_type *type)
{
    const struct type_descriptor *about = type_about(type);
    if (type->total == 0 && about->none)
        return copy_string(about->none);
    const char *meaning = !about->name ? type->name : type->total == 1 ? about->one : about->many;
    return format_string("%s %s", amount_format((double)type->total, type->unit).text, meaning);
}

char *headline_peak(const struct profile *profile, const struct sample_type *peak)
{
    struct peaks peaks = footprint_peaks(profile);
    bool is_sum = peaks.heap_count > 1;
    char *heap = is_sum ? format_string("%s in the sum of the heaps' peaks",
                                        amount_format((double)peak->total, peak->unit).text)
                        : headline_total(peak);
    if (peaks.resident == ABSENT)
        return heap;
    char *text = format_string("%s, %s peak resident memory%s", heap,
                               amount_format((double)peaks.resident, UNIT_BYTES).text,
                               is_sum ? " in one process" : "");
    free(heap);
    return text;
}

struct census {
    int64_t processes, threads;
};

static struct census census_of(const struct profile *profile)
{
    struct keys processes = {0};
    struct keys threads = {0};
    for (uint32_t i = 0; i < profile_tags_count(profile); i++) {
        const struct tags *tags = profile_tags(profile, i);
        int64_t key[] = {tags->pid, tags->rank, tags->tid};
        if (tags->pid != ABSENT)
            keys_add(&processes, key, 2 * sizeof *key);
        if (tags->tid != ABSENT)
            keys_add(&threads, key, sizeof key);
    }
    struct census census = {(int64_t)processes.list.count, (int64_t)processes.list.count};
    /* Samples name only the threads that a tick has met, and only so many of those. */
    amount_add(&census.threads, profile->new_threads);
    if (census.threads < (int64_t)threads.list.count)
        census.threads = (int64_t)threads.list.count;
    keys_free(&processes);
    keys_free(&threads);
    return census;
}

char *headline_of(const struct profile *profile, const struct sample_type *type)
{
    struct census census = census_of(profile);
    bool is_peak = type->id == TYPE_PEAK_SPACE;
    char *text = is_peak ? headline_peak(profile, type) : headline_total(type);
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    if (calls && calls != type && calls->total > 0)
        text = with_count(text, calls->total, calls->total == 1 ? "call" : "calls");
    if (census.processes > 1)
        text = with_count(text, census.processes, "processes");
    if (census.threads > 1 && census.threads > census.processes)
        text = with_count(text, census.threads, "threads");
    return text;
}

static int64_t weight_rooted_in(const struct profile *profile, const int64_t *weights,
                                const char *name)
{
    int64_t weight = 0;
    for (uint32_t i = EMPTY_STACK + 1; i < profile_stack_count(profile); i++) {
        struct stack stack = profile_stack(profile, i);
        const struct function *root = profile_function_of(profile, stack.frames[stack.depth - 1]);
        if (root->kind == FUNCTION_SPECIAL && strcmp(root->name, name) == 0)
            amount_add(&weight, weights[i]);
    }
    return weight;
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
static const char *cause_of_unknown(const struct profile *profile, const struct sample_type *type,
                                    int64_t weight)
{
    const double seconds_between_samples = 0.01; /* at most, unless the period is longer */
    struct census census = census_of(profile);
    double period = (double)profile->period * amount_seconds_in(profile->period_unit);
    period = fmax(period, seconds_between_samples);
    double seconds = (double)weight * amount_seconds_in(type->unit);
    bool fits_short_threads = seconds <= 2 * ((double)census.threads + 1) * period;
    if (profile_has_loss(profile, LOSS_OF_ENDING))
        return "no sample saw it, or it came after the last that a process wrote";
    if (waits_are_in(type))
        return "no sample saw it";
    if (weight_in_no_process(profile, type) > weight / 2 ||
        (fits_short_threads && census.threads > FEW_THREADS))
        return "no sample saw it; it went on starting and ending, or to processes and threads that "
               "were too short for a sample or left no profile";
    if (sampling_is_in_step(profile))
        return "no sample saw it; the program ran between the kernel's ticks";
    if (fits_short_threads)
        return waits_took_most(profile)
                   ? "no sample saw it; the program mostly waited"
                   : "no sample saw it; if the program is short, give it more work";
    return "no sample saw it; the sampling signal was blocked or taken, or the threads were not "
           "started by pthread_create";
}

void notes_add_unrecorded(notes *list, const struct profile *profile)
{
    for (size_t i = 0; i < profile->losses.count; i++)
        ARRAY_ADD(*list, format_string("not recorded: %s %s",
                                       amount_format_count(profile->losses.items[i].count).text,
                                       profile->losses.items[i].what));
}

void notes_add_gaps(notes *list, const struct profile *profile, const struct sample_type *type)
{
    bool is_time = amount_seconds_in(type->unit) > 0;
    int64_t *weights = profile_stack_weights(profile, type);
    const struct {
        const char *root, *cause;
        double usual_share; /* which needs no remark */
    } gaps[] = {
        {NAME_DISCARDED, "the table of stacks was full; raise MCOUNT_STACKS", 0},
        {NAME_TRUNCATED, "deeper than MCOUNT_DEPTH, or with no unwind data", 0},
        {NAME_UNKNOWN,
         cause_of_unknown(profile, type, weight_rooted_in(profile, weights, NAME_UNKNOWN)),
         is_time ? 0.25 : 1},
    };
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        int64_t weight = weight_rooted_in(profile, weights, gaps[i].root);
        if ((double)weight > gaps[i].usual_share * (double)type->total)
            ARRAY_ADD(*list,
                      format_string("%s is %s: %s", amount_format_share(weight, type->total).text,
                                    gaps[i].root, gaps[i].cause));
    }
    free(weights);
}

void notes_add_losses(notes *list, const struct profile *profile, const struct sample_type *type)
{
    notes_add_unrecorded(list, profile);
    notes_add_gaps(list, profile, type);
}

char *headline_in_step(const struct profile *profile)
{
    return format_string("the program runs in step with the kernel's tick (%s samples where its "
                         "CPU time would give %s): its shares of time cannot be trusted, but its "
                         "call counts can",
                         amount_format_count(profile->sampling.count).text,
                         amount_format_count(profile->sampling.expected).text);
}

void notes_add_sampling(notes *list, const struct profile *profile, const struct sample_type *type)
{
    int64_t count = sampling_count(profile);
    if (type->id != TYPE_CPU)
        return;
    if (sampling_is_in_step(profile)) {
        ARRAY_ADD(*list, headline_in_step(profile));
    } else if (count > 0) {
        /* Two standard deviations of a share of one half, which varies the most. */
        double points = 100 / sqrt((double)count);
        const char *advice = count >= FEW_SAMPLES       ? ""
                             : waits_took_most(profile) ? "; time spent waiting gives none"
                                                        : "; a longer run narrows that";
        ARRAY_ADD(*list, format_string("%s sample%s: a share may be off by %.*f points%s",
                                       amount_format_count(count).text, count == 1 ? "" : "s",
                                       points < 10, fmax(points, 0.1), advice));
    }
}

void notes_add_idle(notes *list, const struct profile *profile, const struct sample_type *type)
{
    struct thread_waits *threads = waits_by_tags(profile);
    int64_t idle = 0;
    for (size_t i = 0; threads && i < profile->samples.count; i++)
        amount_add(&idle, threads[profile->samples.items[i].tags].is_idle ? type->values[i] : 0);
    if (idle > type->total / 4)
        ARRAY_ADD(*list, format_string("%s is in idle threads: see --by thread, then choose with "
                                       "--thread NAME or --ignore FUNCTION.",
                                       amount_format_share(idle, type->total).text));
    free(threads);
}

void notes_free(notes *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}
