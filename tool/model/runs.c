#include "tool/model/runs.h"

#include "tool/base/amount.h"

#include <math.h>

int64_t runs_count(const struct profile *profile)
{
    return MAX(profile->runs + profile->has_samples_of_no_run, 1);
}

/* One function's weight in one run. */
struct part {
    size_t function; /* the number of functions stands for the whole profile */
    double self, total;
    size_t last_sample; /* plus 1 */
};

struct parts {
    ARRAY(struct part) list;
    struct keys keys;
};

/* Recursion counts once. */
static void add_part(struct parts *parts, size_t function, int64_t run, size_t sample,
                     double weight, bool is_leaf)
{
    uint32_t number = keys_add(&parts->keys, (int64_t[]){(int64_t)function, run}, 2 * sizeof run);
    if (number >= parts->list.count)
        ARRAY_ADD(parts->list, (struct part){.function = function});
    struct part *part = &parts->list.items[number];
    part->self += is_leaf ? weight : 0;
    part->total += part->last_sample != sample + 1 ? weight : 0;
    part->last_sample = sample + 1;
}

static struct parts parts_of(const struct profile *profile, const struct sample_type *type)
{
    struct parts parts = {0};
    for (size_t i = 0; i < profile->samples.count; i++) {
        if (type->values[i] == 0)
            continue;
        struct stack stack = profile_stack(profile, profile->samples.items[i].stack);
        int64_t run = profile_tags(profile, profile->samples.items[i].tags)->run;
        add_part(&parts, profile->functions.count, run, i, (double)type->values[i], true);
        for (size_t k = 0; k < stack.depth && (k == 0 || !type->is_arcs); k++)
            add_part(&parts, profile->frames.items[stack.frames[k]].function, run, i,
                     (double)type->values[i], k == 0);
    }
    keys_free(&parts.keys);
    return parts;
}

/* A run in which a function had no weight has no `part`, and is added at the end. The mean is
 * subtracted before squaring, so that equal runs give a variance of exactly 0. */
static void find_spreads(const struct profile *profile, struct sample_type *type, double runs)
{
    size_t count = profile->functions.count + 1;
    struct parts parts = parts_of(profile, type);
    struct spread *sums = allocate(count, sizeof *sums);
    struct spread *squares = allocate(count, sizeof *squares);
    double *present = allocate(count, sizeof *present);
    for (size_t i = 0; i < parts.list.count; i++) {
        const struct part *part = &parts.list.items[i];
        sums[part->function].self += part->self;
        sums[part->function].total += part->total;
        present[part->function]++;
    }
    for (size_t i = 0; i < parts.list.count; i++) {
        const struct part *part = &parts.list.items[i];
        squares[part->function].self += pow(part->self - sums[part->function].self / runs, 2);
        squares[part->function].total += pow(part->total - sums[part->function].total / runs, 2);
    }
    for (size_t i = 0; i < count; i++) {
        double absent = runs - present[i];
        ARRAY_ADD(type->spreads,
                  (struct spread){
                      (squares[i].self + absent * pow(sums[i].self / runs, 2)) / (runs - 1),
                      (squares[i].total + absent * pow(sums[i].total / runs, 2)) / (runs - 1)});
    }
    type->total_spread = type->spreads.items[--type->spreads.count].total;
    free(present);
    free(squares);
    free(sums);
    free(parts.list.items);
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
    for (size_t i = 0; i < profile->types.count; i++) {
        find_spreads(profile, &profile->types.items[i], (double)runs);
        divide(profile, &profile->types.items[i], runs);
    }
    profile->averaged = runs;
}
