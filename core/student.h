/* Student's t distribution. */
#ifndef CORE_STUDENT_H
#define CORE_STUDENT_H

/* P(|T| >= |t|). */
double student_two_sided_p(double t, double degrees_of_freedom);

/* The t above 0 for which that probability is `alpha`. */
double student_critical_value(double alpha, double degrees_of_freedom);

#endif
