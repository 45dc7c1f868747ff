#include "core/summary.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>

static double drift_pct(const struct pairs *pairs)
{
    size_t half = pairs->count / 2;
    if (half < BLOCK_PAIRS || !pairs->all_positive) {
        return NAN;
    }
    double log_ratio = 0;
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < half; i++) {
            log_ratio += log(pairs->values[side][half + i] / pairs->values[side][i]);
        }
    }
    return 100 * expm1(log_ratio / (double)(SIDES * half));
}

struct summary summary_of(const struct trial *trial, size_t run)
{
    struct pairs pairs = trial_pairs(trial, run, false);
    struct summary summary = {.drift_pct = drift_pct(&pairs)};
    for (int side = 0; side < SIDES; side++) {
        double *values = pairs.values[side];
        size_t present = 0;
        for (size_t i = 0; i < pairs.count; i++) {
            if (!isnan(values[i])) {
                values[present++] = values[i];
            }
        }
        summary.median[side] = median_of(values, present);
        summary.jitter_pct[side] =
            100 * standard_deviation_of(values, present) / mean_of(values, present);
    }
    pairs_free(&pairs);
    return summary;
}

struct paired_tests paired_tests_of(const struct trial *trial, size_t run)
{
    struct pairs pairs = trial_pairs(trial, run, false);
    size_t count = pairs.all_positive ? pairs.count : 0;
    double *changes = allocate(count, sizeof *changes);
    for (size_t i = 0; i < count; i++) {
        double a = pairs.values[SIDE_A][i];
        changes[i] = 100 * (pairs.values[SIDE_B][i] - a) / a;
    }
    struct paired_tests tests = {t_interval(changes, count, 0.05), t_test_p(changes, count),
                                 count ? signed_rank_p(changes, count) : NAN};
    free(changes);
    pairs_free(&pairs);
    return tests;
}
