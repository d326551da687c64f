#include "tool/model/sampling.h"

#include "tool/base/amount.h"

#include <math.h>
#include <string.h>

bool sampling_covers(const struct profile *profile, struct stack stack)
{
    if (stack.depth != 1)
        return true;
    const char *name = profile_function_of(profile, stack.frames[0])->name;
    static const char *const measured[] = {NAME_UNKNOWN, NAME_PROFILER, NAME_LOADING, NAME_EXIT,
                                           NAME_KERNEL};
    for (size_t i = 0; i < COUNT_OF(measured); i++)
        if (strcmp(name, measured[i]) == 0)
            return false;
    return true;
}

int64_t sampling_count(const struct profile *profile)
{
    const struct sampling *sampling = &profile->sampling;
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    if (!sampling->is_known || !cpu)
        return ABSENT;
    int64_t ns = 0;
    for (size_t i = 0; i < profile->samples.count; i++)
        if (sampling_covers(profile, profile_stack(profile, profile->samples.items[i].stack)))
            amount_add(&ns, cpu->values[i]);
    if (!profile->is_narrowed || ns >= sampling->ns)
        return sampling->count;
    return llround(fmin((double)sampling->count * (double)ns / (double)sampling->ns, 0x1p62));
}

struct usage sampling_usage(const struct profile *profile)
{
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    const struct sample_type *kernel = profile_find_type(profile, TYPE_KERNEL);
    if (!profile->sampling.has_statistics || !cpu || !kernel || kernel->total > cpu->total)
        return (struct usage){ABSENT, ABSENT, ABSENT};
    return (struct usage){cpu->total - kernel->total, kernel->total,
                          profile->is_narrowed ? ABSENT
                                               : profile->sampling.statistics[STAT_PAGE_FAULTS]};
}

/* The effective sample size as a share of the count: unequal weights make samples less precise. */
static double efficiency(const struct sampling *sampling)
{
    double squares = (double)sampling->statistics[STAT_SQUARED_WEIGHT] * 1e6;
    if (squares == 0 || sampling->count == 0 || sampling->ns == 0)
        return 1;
    return fmin(1, pow((double)sampling->ns, 2) / squares / (double)sampling->count);
}

/* Two standard deviations of a share of one half, which varies the most. */
double sampling_margin(const struct profile *profile)
{
    return 100 / sqrt(fmax(1, (double)sampling_count(profile) * efficiency(&profile->sampling)));
}

bool sampling_is_on_tick(const struct profile *profile)
{
    const struct sampling *sampling = &profile->sampling;
    return sampling->is_known &&
           (!sampling->has_statistics ||
            (sampling->tick_cause &&
             sampling->statistics[STAT_TICK_SAMPLES] >= sampling->count - sampling->count / 2));
}

bool sampling_is_doubtful(const struct profile *profile)
{
    return sampling_is_in_step(profile) ||
           statistics_show_pacing((uint64_t)profile->sampling.statistics[STAT_PACED_SAMPLES],
                                  (uint64_t)profile->sampling.count);
}

/* By chance, a count strays from what is expected by about its square root. */
bool sampling_is_in_step(const struct profile *profile)
{
    const double factor = 1.5;
    const double deviations = 3;
    double count = (double)profile->sampling.count;
    double expected = (double)profile->sampling.expected;
    return fmax(count, expected) > factor * fmin(count, expected) &&
           fabs(count - expected) > deviations * sqrt(expected + 1);
}

double sampling_sample_weight(const struct profile *profile, const struct sample_type *type)
{
    const double usual_tick = 0.004; /* in seconds. A gmon.out gives only its histogram's unit. */
    const struct sampling *sampling = &profile->sampling;
    double unit = amount_seconds_in(type->unit) * fmax(1, (double)profile->averaged);
    double period = (double)profile->period * amount_seconds_in(profile->period_unit);
    if (unit == 0)
        return 0;
    if (sampling->count > 0)
        return fmax(sampling_is_on_tick(profile) ? period : 0,
                    (double)sampling->ns * 1e-9 / (double)sampling->count / efficiency(sampling)) /
               unit;
    return period > 0 ? fmax(period, usual_tick) / unit : 0;
}

double sampling_unfiltered_total(const struct profile *profile, const struct sample_type *type)
{
    return fmax(1, fmax((double)type->total,
                        (double)profile->sampling.ns / fmax(1, (double)profile->averaged)));
}

/* The total is measured, so the variance is binomial. Any figure may also be off by one sample. */
double sampling_variance(const struct profile *profile, const struct sample_type *type,
                         int64_t weight)
{
    double grain = sampling_sample_weight(profile, type);
    double whole = sampling_unfiltered_total(profile, type);
    return grain * ((double)weight * (1 - (double)weight / whole) + grain);
}
