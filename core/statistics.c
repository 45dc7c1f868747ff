#include "core/statistics.h"

#include "core/memory.h"
#include "core/student.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static int by_magnitude(const void *left, const void *right)
{
    double a = fabs(*(const double *)left);
    double b = fabs(*(const double *)right);
    return ascending(&a, &b);
}

static double *sorted_copy(const double *values, size_t count,
                           int (*order)(const void *, const void *))
{
    double *copy = memcpy(allocate(count, sizeof *copy), values, count * sizeof *copy);
    qsort(copy, count, sizeof *copy, order);
    return copy;
}

static double middle_of_sorted(const double *sorted, size_t count)
{
    return count ? (sorted[(count - 1) / 2] + sorted[count / 2]) / 2 : NAN;
}

double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
    }
    return count ? sum / (double)count : NAN;
}

double standard_deviation_of(const double *values, size_t count)
{
    double mean = mean_of(values, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += (values[i] - mean) * (values[i] - mean);
    }
    return count > 1 ? sqrt(squares / (double)(count - 1)) : NAN;
}

double median_of(const double *values, size_t count)
{
    double *sorted = sorted_copy(values, count, ascending);
    double median = middle_of_sorted(sorted, count);
    free(sorted);
    return median;
}

static double standard_error(const double *values, size_t count)
{
    return standard_deviation_of(values, count) / sqrt((double)count);
}

struct interval t_interval(const double *values, size_t count, double alpha)
{
    double mean = mean_of(values, count);
    if (count < 2) {
        return (struct interval){mean, NAN, NAN};
    }
    double margin =
        student_critical_value(alpha, (double)(count - 1)) * standard_error(values, count);
    return (struct interval){mean, mean - margin, mean + margin};
}

double t_test_p(const double *values, size_t count)
{
    double t = mean_of(values, count) / standard_error(values, count);
    return isnan(t) ? NAN : student_two_sided_p(t, (double)(count - 1));
}

/* Updates chance[0..limit], the distribution of a sum, for a term that is 0 or `rank` by a coin. */
static void add_rank(double *chance, size_t limit, size_t rank)
{
    for (size_t sum = limit + 1; sum-- > 0;) {
        chance[sum] = (chance[sum] + (sum >= rank ? chance[sum - rank] : 0)) / 2;
    }
}

/* The chance of each sum up to `limit` of a random subset of `ranks`. */
static double *rank_sum_distribution(const size_t *ranks, size_t count, size_t limit)
{
    double *chance = allocate(limit + 1, sizeof *chance);
    chance[0] = 1;
    size_t reachable = 0;
    for (size_t i = 0; i < count; i++) {
        reachable += ranks[i];
        add_rank(chance, reachable < limit ? reachable : limit, ranks[i]);
    }
    return chance;
}

/* How many of the lowest rank sums together have a chance of at most `tail`. */
static size_t rejected_sums(size_t count, double tail)
{
    size_t *ranks = allocate(count, sizeof *ranks);
    for (size_t i = 0; i < count; i++) {
        ranks[i] = i + 1;
    }
    size_t centre = count * (count + 1) / 4;
    double *chance = rank_sum_distribution(ranks, count, centre);
    size_t rejected = 0;
    double total = 0;
    while (rejected < centre && (total += chance[rejected]) <= tail) {
        rejected++;
    }
    free(chance);
    free(ranks);
    return rejected;
}

bool signed_rank_interval(struct interval *interval, const double *values, size_t count,
                          double alpha)
{
    size_t rejected = rejected_sums(count, alpha / 2);
    if (rejected == 0) {
        return false;
    }
    size_t total = count * (count + 1) / 2;
    double *walsh_averages = allocate(total, sizeof *walsh_averages);
    double *next = walsh_averages;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i; j < count; j++) {
            *next++ = (values[i] + values[j]) / 2;
        }
    }
    qsort(walsh_averages, total, sizeof *walsh_averages, ascending);
    *interval = (struct interval){middle_of_sorted(walsh_averages, total),
                                  walsh_averages[rejected - 1], walsh_averages[total - rejected]};
    free(walsh_averages);
    return true;
}

double signed_rank_p(const double *values, size_t count)
{
    double *sorted = sorted_copy(values, count, by_magnitude);
    const double *nonzero = sorted;
    for (; count > 0 && *nonzero == 0; count--) {
        nonzero++;
    }
    /* Ranks are doubled, which makes a tie's mean rank a whole number. */
    size_t *ranks = allocate(count, sizeof *ranks);
    size_t sums[2] = {0, 0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && (end == first || fabs(nonzero[end]) == fabs(nonzero[first]))) {
            end++;
        }
        for (size_t i = first; i < end; i++) {
            ranks[i] = first + 1 + end;
            sums[nonzero[i] > 0] += ranks[i];
        }
    }
    size_t smaller = sums[0] < sums[1] ? sums[0] : sums[1];
    double *chance = rank_sum_distribution(ranks, count, smaller);
    double tail = 0;
    for (size_t sum = 0; sum <= smaller; sum++) {
        tail += chance[sum];
    }
    free(chance);
    free(ranks);
    free(sorted);
    return fmin(1, 2 * tail);
}
