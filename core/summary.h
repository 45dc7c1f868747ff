/* The familiar statistics that are shown beside a verdict and play no part in it. */
#ifndef CORE_SUMMARY_H
#define CORE_SUMMARY_H

#include "core/statistics.h"
#include "core/trial.h"

/* Over the blocks that were kept. NAN where there are too few. */
struct summary {
    double median[SIDES];
    double jitter_pct[SIDES]; /* standard deviation over mean */
    double drift_pct;         /* both arms' level in the second half against the first */
};

struct summary summary_of(const struct trial *trial, size_t run);

/* On each pair's (B - A) / A in percent. */
struct paired_tests {
    struct interval t_change_pct; /* at 95% */
    double t_p;
    double wilcoxon_p;
};

struct paired_tests paired_tests_of(const struct trial *trial, size_t run);

#endif
