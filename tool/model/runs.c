#include "tool/model/runs.h"

#include "tool/base/amount.h"

#include <math.h>

int64_t runs_count(const struct profile *profile)
{
    return MAX(profile->runs + profile->has_samples_of_no_run, 1);
}

static size_t run_of(const struct profile *profile, size_t sample)
{
    int64_t run = profile_tags(profile, profile->samples.items[sample].tags)->run;
    return run > 0 && run <= profile->runs ? (size_t)run : 0;
}

double *runs_deviations(const struct profile *profile, const struct sample_type *type)
{
    double *deviations = allocate((size_t)profile->runs + 1, sizeof *deviations);
    for (size_t i = 0; i < profile->samples.count; i++)
        deviations[run_of(profile, i)] += (double)type->values[i];
    for (int64_t run = profile->runs && !profile->has_samples_of_no_run; run <= profile->runs;
         run++)
        deviations[run] -= (double)type->total / (double)runs_count(profile);
    return deviations;
}

/* One group's weight in one run. */
struct part {
    size_t group, run;
    double self, total;
    size_t last_sample; /* plus 1 */
};

struct parts {
    ARRAY(struct part) list;
    struct keys keys;
};

/* Recursion counts once. */
static void add_part(struct parts *parts, size_t group, size_t run, size_t sample, double weight,
                     bool is_leaf)
{
    uint32_t number = keys_add(&parts->keys, (size_t[]){group, run}, 2 * sizeof run);
    if (number >= parts->list.count)
        ARRAY_ADD(parts->list, (struct part){.group = group, .run = run});
    struct part *part = &parts->list.items[number];
    part->self += is_leaf ? weight : 0;
    part->total += part->last_sample != sample + 1 ? weight : 0;
    part->last_sample = sample + 1;
}

static struct parts parts_of(const struct profile *profile, const struct sample_type *type,
                             const uint32_t *group_of, size_t count)
{
    struct parts parts = {0};
    for (size_t i = 0; i < profile->samples.count; i++) {
        if (type->values[i] == 0)
            continue;
        struct stack stack = profile_stack(profile, profile->samples.items[i].stack);
        size_t run = run_of(profile, i);
        add_part(&parts, count, run, i, (double)type->values[i], true);
        for (size_t k = 0; k < stack.depth && (k == 0 || !type->is_arcs); k++)
            add_part(&parts, group_of[profile->frames.items[stack.frames[k]].function], run, i,
                     (double)type->values[i], k == 0);
    }
    keys_free(&parts.keys);
    return parts;
}

/* A run in which a group had no weight has no `part`, and is added at the end. The mean is
 * subtracted before squaring, so that equal runs give a variance of exactly 0. */
struct variation *runs_variations(const struct profile *profile, const struct sample_type *type,
                                  const uint32_t *group_of, size_t count, const double *deviations)
{
    struct variation *result = allocate(count + 1, sizeof *result);
    double runs = (double)runs_count(profile);
    if (runs < 2)
        return result;
    struct parts parts = parts_of(profile, type, group_of, count);
    struct {
        double self, total, runs;
    } *sums = allocate(count + 1, sizeof *sums);
    for (size_t i = 0; i < parts.list.count; i++) {
        const struct part *part = &parts.list.items[i];
        sums[part->group].self += part->self;
        sums[part->group].total += part->total;
        sums[part->group].runs++;
    }
    for (size_t i = 0; i < parts.list.count; i++) {
        const struct part *part = &parts.list.items[i];
        result[part->group].self += pow(part->self - sums[part->group].self / runs, 2);
        result[part->group].total += pow(part->total - sums[part->group].total / runs, 2);
        result[part->group].with_run += part->self * deviations[part->run];
    }
    for (size_t i = 0; i <= count; i++) {
        double absent = runs - sums[i].runs;
        result[i] = (struct variation){
            (result[i].self + absent * pow(sums[i].self / runs, 2)) / (runs - 1),
            (result[i].total + absent * pow(sums[i].total / runs, 2)) / (runs - 1),
            result[i].with_run / (runs - 1)};
    }
    free(sums);
    free(parts.list.items);
    return result;
}

/* The remainder of each division is carried to the next sample with the same stack, so that the
 * mean of runs with equal counts is exactly those counts. */
static void divide(const struct profile *profile, struct sample_type *type, int64_t runs)
{
    int64_t *carried = allocate(profile_stack_count(profile), sizeof *carried);
    type->total = 0;
    for (size_t i = 0; i < profile->samples.count; i++) {
        int64_t *rest = &carried[profile->samples.items[i].stack];
        *rest += type->values[i] % runs;
        bool rounds_up = *rest > runs / 2;
        *rest -= rounds_up ? runs : 0;
        type->values[i] = type->values[i] / runs + rounds_up;
        amount_add(&type->total, type->values[i]);
    }
    free(carried);
}

void runs_average(struct profile *profile)
{
    int64_t runs = runs_count(profile);
    if (runs == 1)
        return;
    for (size_t i = 0; i < profile->types.count; i++)
        divide(profile, &profile->types.items[i], runs);
    profile->averaged = runs;
}
