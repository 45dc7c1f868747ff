/* The wording that every kind of report shares. */
#ifndef CORE_PHRASES_H
#define CORE_PHRASES_H

#include "core/verdict.h"

/* Returned by value; use .text within the same expression. */
struct phrase {
    char text[256];
};

struct phrase phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Each gives "-" for NAN. */
struct phrase phrase_quantity(double value, const char *unit); /* "13.1 ms", "4.62 GH/s" */
struct phrase phrase_ratio(double ratio);                      /* "17.2x", "1.021x" */
struct phrase phrase_change(double percent);                   /* "-30.6%" */
struct phrase phrase_percent(double percent);                  /* "2.1%" */
struct phrase phrase_range(struct interval interval, struct phrase (*end)(double));

/* "faster", or the state of a trial that has no verdict. */
const char *phrase_outcome(const struct trial *trial, const struct verdict *verdict);

/* "B is 17.2x as fast as A" */
struct phrase phrase_finding(const struct trial *trial, size_t run, const struct verdict *verdict);

/* "at least 5x" */
struct phrase phrase_gate(const struct gate *gate);

/* The runner's reasons, then the verdict's own, as [{"code", "message"}]. */
json_t *verdict_reasons(const struct trial *trial, size_t run, const struct verdict *verdict);

#endif
