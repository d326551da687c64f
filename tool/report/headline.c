#include "tool/report/headline.h"

#include "tool/base/amount.h"
#include "tool/model/footprint.h"
#include "tool/model/runs.h"
#include "tool/model/sampling.h"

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

struct census census_of(const struct profile *profile)
{
    struct keys processes = {0};
    struct keys threads = {0};
    for (uint32_t i = 0; i < profile_tags_count(profile); i++) {
        const struct tags *tags = profile_tags(profile, i);
        int64_t key[] = {tags->pid, tags->rank, tags->run, tags->tid};
        if (tags->pid != ABSENT)
            keys_add(&processes, key, 3 * sizeof *key);
        if (tags->tid != ABSENT)
            keys_add(&threads, key, sizeof key);
    }
    struct census census = {(int64_t)processes.list.count, (int64_t)processes.list.count};
    /* Samples name only the threads that a tick has met, and only so many of those. */
    amount_add(&census.threads, profile->new_threads);
    census.threads = MAX(census.threads, (int64_t)threads.list.count);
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
    if (runs_count(profile) > 1)
        text = with_count(text, runs_count(profile), "runs");
    if (census.processes > runs_count(profile))
        text = with_count(text, census.processes, "processes");
    if (census.threads > 1 && census.threads > census.processes)
        text = with_count(text, census.threads, "threads");
    return text;
}

char *headline_usage(const struct profile *profile)
{
    struct usage usage = sampling_usage(profile);
    if (usage.user_ns == ABSENT || usage.user_ns + usage.system_ns == 0)
        return NULL;
    char *text = format_string("%s user, %s system",
                               amount_format((double)usage.user_ns, UNIT_NANOSECONDS).text,
                               amount_format((double)usage.system_ns, UNIT_NANOSECONDS).text);
    return usage.page_faults == ABSENT
               ? text
               : with_count(text, usage.page_faults,
                            usage.page_faults == 1 ? "page fault" : "page faults");
}
