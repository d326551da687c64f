#include "tool/report/diff.h"

#include "tool/model/runs.h"

#include <math.h>

void diff_start(struct diff *diff)
{
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profile *profile = diff->profiles[side];
        const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
        double runs = (double)runs_count(profile);
        struct whole *whole = &diff->wholes[side];
        *whole = (struct whole){(double)diff->types[side]->total / runs,
                                calls ? (double)calls->total / runs : 0,
                                .deviations = runs_deviations(profile, diff->types[side])};
        for (int64_t i = 0; i <= profile->runs && runs > 1; i++)
            whole->variance += pow(whole->deviations[i], 2) / (runs - 1);
    }
}

struct change diff_of_totals(const struct sample_type *const types[SIDES])
{
    return (struct change){.display_name = "[all]",
                           .caller_display_name = "",
                           .self = {types[OLD]->total, types[NEW]->total},
                           .total = {types[OLD]->total, types[NEW]->total}};
}

void diff_free(struct diff *diff)
{
    free(diff->list.items);
    free(diff->wholes[OLD].deviations);
    free(diff->wholes[NEW].deviations);
    matching_free(&diff->matching);
    keys_free(&diff->display_names);
}
