#include "tool/model/sampling.h"

#include "tool/base/amount.h"

#include <math.h>
#include <string.h>

/* Time that no sample saw and that of the runtime's own thread come from clocks. */
static bool is_sampled(const struct profile *profile, struct stack stack)
{
    if (stack.depth != 1)
        return true;
    const char *name = profile_function_of(profile, stack.frames[0])->name;
    return strcmp(name, NAME_UNKNOWN) != 0 && strcmp(name, NAME_PROFILER) != 0;
}

int64_t sampling_count(const struct profile *profile)
{
    const struct sampling *sampling = &profile->sampling;
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    if (!sampling->is_known || !cpu)
        return ABSENT;
    int64_t ns = 0;
    for (size_t i = 0; i < profile->samples.count; i++)
        if (is_sampled(profile, profile_stack(profile, profile->samples.items[i].stack)))
            amount_add(&ns, cpu->values[i]);
    if (ns >= sampling->ns)
        return sampling->count;
    return llround(fmin((double)sampling->count * (double)ns / (double)sampling->ns, 0x1p62));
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

double sampling_grain(const struct profile *profile, const struct sample_type *type)
{
    const double usual_tick = 0.004; /* in seconds. A gmon.out gives only its histogram's unit. */
    const struct sampling *sampling = &profile->sampling;
    double unit = amount_seconds_in(type->unit);
    double period = (double)profile->period * amount_seconds_in(profile->period_unit);
    if (unit == 0)
        return 0;
    if (sampling->count > 0)
        return fmax(period, (double)sampling->ns * 1e-9 / (double)sampling->count) / unit;
    return period > 0 ? fmax(period, usual_tick) / unit : 0;
}

double sampling_whole(const struct profile *profile, const struct sample_type *type)
{
    return fmax(1, fmax((double)type->total, (double)profile->sampling.ns));
}

/* Binomial, since the total is measured; and any figure may be off by one sample. */
double sampling_variance(const struct profile *profile, const struct sample_type *type,
                         int64_t weight)
{
    double grain = sampling_grain(profile, type);
    double whole = sampling_whole(profile, type);
    return grain * ((double)weight * (1 - (double)weight / whole) + grain);
}
