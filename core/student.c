#include "core/student.h"

#include <math.h>

static double log_gamma(double x)
{
    int sign = 0;
    return lgamma_r(x, &sign);
}

/*
 * The regularised incomplete beta function by its continued fraction (DLMF 8.17.22), evaluated
 * from the tail. It converges quickly for x below (a + 1) / (a + b + 2).
 */
static double beta_fraction(double x, double one_minus_x, double a, double b)
{
    double tail = 1;
    for (int m = 100 + (int)sqrt(a + b); m >= 0; m--) {
        double odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1));
        double even = m == 0 ? 0 : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        tail = 1 + odd / tail;
        tail = m == 0 ? tail : 1 + even / tail;
    }
    double log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b);
    return exp(a * log(x) + b * log(one_minus_x) - log_beta) / (a * tail);
}

double student_two_sided_p(double t, double degrees_of_freedom)
{
    if (isinf(t * t)) {
        return 0;
    }
    double x = degrees_of_freedom / (degrees_of_freedom + t * t);
    double one_minus_x = t * t / (degrees_of_freedom + t * t);
    double a = degrees_of_freedom / 2;
    double b = 0.5;
    return x < (a + 1) / (a + b + 2) ? beta_fraction(x, one_minus_x, a, b)
                                     : 1 - beta_fraction(one_minus_x, x, b, a);
}

double student_critical_value(double alpha, double degrees_of_freedom)
{
    double low = 0;
    double high = 1;
    while (student_two_sided_p(high, degrees_of_freedom) > alpha) {
        low = high;
        high *= 2;
    }
    for (int step = 0; step < 60; step++) {
        double middle = (low + high) / 2;
        *(student_two_sided_p(middle, degrees_of_freedom) > alpha ? &low : &high) = middle;
    }
    return high;
}
