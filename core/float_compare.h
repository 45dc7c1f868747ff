/* Comparing two arrays of floats within a tolerance. */
#ifndef CORE_FLOAT_COMPARE_H
#define CORE_FLOAT_COMPARE_H

#include "core/float_reader.h"
#include "core/phrases.h"

struct float_tolerance {
    double atol, rtol;
};

struct float_file {
    FILE *file;
    const char *name;
    const char *owner; /* "A's", "the reference" */
};

struct float_comparison {
    uint64_t checked, mismatches;
    /* The element that used the most of its bound. */
    double worst_share; /* above 1 is a mismatch */
    struct phrase worst;
};

/*
 * An element fails if either side is NaN, if an infinity is not equalled, or if
 * |got - expected| > atol + rtol |expected|. Fails on that, and on arrays that do not line up.
 */
int floats_compare(struct float_comparison *comparison, const struct float_file *got,
                   const struct float_file *expected, enum float_format format,
                   struct float_tolerance tolerance, struct error *error);

#endif
