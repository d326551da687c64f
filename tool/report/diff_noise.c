#include "tool/report/diff_noise.h"

#include "tool/model/sampling.h"

#include <math.h>

/* However long the run, a function's time varies against that of the rest, above all when it shares
 * caches with other programs. This is the relative standard deviation that is assumed of a single
 * run, and the part of it that repeated runs do not show. Both come from bench/gate. */
static const double MACHINE_NOISE = 0.13;
static const double LASTING_NOISE = 0.05;

/* The most by which a busy machine is taken to slow the rest of a program, as a part of its time.
 */
static const double MOST_SLOWDOWN = 0.35;

/* The most of a run's extra time that is put down to one function. */
static const double MOST_SLOPE = 0.95;

enum { MOST_INDEPENDENT_RUNS = 4 };

double diff_margin(const struct diff *diff, const int64_t weights[SIDES])
{
    double variance = 0;
    for (enum side side = OLD; side < SIDES; side++)
        variance += sampling_variance(diff->profiles[side], diff->types[side], weights[side]);
    return DIFF_DEVIATIONS * sqrt(variance);
}

/* The variance of the mean of a side's runs, beyond what sampling explains. Consecutive runs share
 * the state of the machine, so at most MOST_INDEPENDENT_RUNS count. The last factor allows for the
 * spread of a few runs being too low by chance. */
static double variance_between_runs(const struct diff *diff, enum side side, int64_t weight,
                                    double spread)
{
    double runs = (double)diff->profiles[side]->averaged;
    if (runs < 2)
        return 0;
    double by_sampling = runs * sampling_variance(diff->profiles[side], diff->types[side], weight);
    return fmax(0, spread - by_sampling) / fmin(runs, MOST_INDEPENDENT_RUNS) *
           pow(1 + 2 / (runs - 1), 2);
}

/* A single run is taken to vary as each of the other side's runs does. */
double diff_margin_of_runs(const struct diff *diff, const int64_t weights[SIDES],
                           const double spreads[SIDES])
{
    double variance = 0;
    for (enum side side = OLD; side < SIDES; side++) {
        double alike =
            diff->profiles[SIDES - 1 - side]->averaged
                ? 1
                : 1 + fmin((double)diff->profiles[side]->averaged, MOST_INDEPENDENT_RUNS);
        variance += alike * variance_between_runs(diff, side, weights[side], spreads[side]);
    }
    return hypot(diff_margin(diff, weights), DIFF_DEVIATIONS * sqrt(variance));
}

/* A busy machine slows a whole run, but not each function alike: one that waits for memory may take
 * most of the extra time. This is a line through the runs: the function's time by the run's. */
struct line {
    double slope, slope_variance;
    double scatter;      /* the variance of one run about the line */
    double run_variance; /* of the runs' times */
    double freedom;      /* the number of runs, less one for each profile */
};

/* Runs that differ little say little of the slope. It is then near the function's share. */
static struct line line_of(const struct diff *diff, const int64_t weights[SIDES],
                           const struct variation variations[SIDES])
{
    double freedom = 0;
    double own = 0; /* these are sums of squares and of products */
    double whole = 0;
    double joint = 0;
    double sampling = 1;
    for (enum side side = OLD; side < SIDES; side++) {
        double runs = (double)runs_count(diff->profiles[side]);
        freedom += runs - 1;
        own += (runs - 1) * variations[side].self;
        whole += (runs - 1) * diff->wholes[side].variance;
        joint += (runs - 1) * variations[side].with_run;
        sampling +=
            runs * sampling_variance(diff->profiles[side], diff->types[side], weights[side]) / 2;
    }
    double share = fmin((double)weights[OLD] / fmax(1, diff->wholes[OLD].weight), MOST_SLOPE);
    double doubt = pow(2 * share * (1 - share) + 1e-3, 2);
    double slope_variance = 1 / (1 / doubt + whole / sampling);
    double slope = fmin(fmax(slope_variance * (share / doubt + joint / sampling), 0), MOST_SLOPE);
    double scatter = (own - 2 * slope * joint + slope * slope * whole) / freedom;
    return (struct line){slope, slope_variance, fmax(scatter, sampling), whole / freedom, freedom};
}

/* How much slower all the other functions were, as far as more calls do not explain that. */
static double slowdown_of_rest(const struct diff *diff, const int64_t weights[SIDES])
{
    const struct whole *wholes = diff->wholes;
    double rest = fmax(0, wholes[OLD].weight - (double)weights[OLD]);
    double growth = wholes[NEW].weight - (double)weights[NEW] - rest;
    if (growth > 0 && wholes[NEW].calls > wholes[OLD].calls && wholes[OLD].calls > 0)
        growth = fmax(0, growth - rest * (wholes[NEW].calls / wholes[OLD].calls - 1));
    return copysign(fmin(fabs(growth), MOST_SLOWDOWN * rest), growth);
}

/* The machine added an unknown time to NEW's runs, which the line divides between the function and
 * the rest. So the rest's slowdown predicts the function's, and the margin is that prediction and
 * its error. Where the rest is too small to tell, this comes down to the spread of the runs. */
static double margin_beside_rest(const struct diff *diff, const int64_t weights[SIDES],
                                 const struct variation variations[SIDES], double lasting)
{
    struct line line = line_of(diff, weights, variations);
    double of_means = 0;
    double of_states = 0;
    for (enum side side = OLD; side < SIDES; side++) {
        of_means += 1 / (double)runs_count(diff->profiles[side]);
        of_states += 1 / fmin((double)runs_count(diff->profiles[side]), MOST_INDEPENDENT_RUNS);
    }
    double slowdown = slowdown_of_rest(diff, weights);
    double in_rest = 1 - line.slope;
    double chance = line.scatter * of_means;
    double machine = line.run_variance * of_states * pow(1 + 2 / line.freedom, 2) +
                     fmax(0, slowdown * slowdown - 2 * chance) / (in_rest * in_rest);
    chance += line.slope_variance * machine;
    double covariance = fmax(0, line.slope * in_rest * machine - chance);
    double gain = covariance / (in_rest * in_rest * machine + chance);
    double error = line.slope * line.slope * machine + chance - gain * covariance;
    return gain * slowdown + DIFF_DEVIATIONS * sqrt(error + lasting * lasting);
}

double diff_margin_of_function(const struct diff *diff, const int64_t weights[SIDES],
                               const struct variation variations[SIDES])
{
    double old = (double)weights[OLD];
    double against_rest = old * (1 - old / fmax(1, (double)diff->all.self[OLD]));
    if (diff_is_per_run(diff) && type_about(diff->types[OLD])->need == NEEDS_SAMPLING)
        return margin_beside_rest(diff, weights, variations, LASTING_NOISE * against_rest);
    if (diff_is_per_run(diff))
        return diff_margin_of_runs(diff, weights,
                                   (double[]){variations[OLD].self, variations[NEW].self});
    double sampling = diff_margin(diff, weights);
    return sampling > 0 ? hypot(sampling, DIFF_DEVIATIONS * MACHINE_NOISE * against_rest) : 0;
}
