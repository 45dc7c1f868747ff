/* One-sample statistics on differences. Where a result does not exist, it is NAN. */
#ifndef CORE_STATISTICS_H
#define CORE_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

struct interval {
    double estimate, low, high;
};

double mean_of(const double *values, size_t count);
double standard_deviation_of(const double *values, size_t count);
double median_of(const double *values, size_t count);

/* The mean with its t interval at confidence 1 - alpha. */
struct interval t_interval(const double *values, size_t count, double alpha);

/* Two-sided, against a mean of zero. */
double t_test_p(const double *values, size_t count);

/*
 * The Hodges-Lehmann median with its exact signed-rank interval, zeros and ties kept. False if so
 * few values cannot reach confidence 1 - alpha.
 */
bool signed_rank_interval(struct interval *interval, const double *values, size_t count,
                          double alpha);

/* Wilcoxon's exact two-sided p: zeros dropped, ties given their mean rank. */
double signed_rank_p(const double *values, size_t count);

#endif
