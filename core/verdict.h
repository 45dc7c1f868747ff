/* From a plan and its samples to a verdict. docs/method.md gives the reasoning. */
#ifndef CORE_VERDICT_H
#define CORE_VERDICT_H

#include "core/statistics.h"
#include "core/trial.h"

enum { VERDICT_MIN_BLOCKS = 7 };

enum verdict_kind {
    VERDICT_NONE, /* the trial is not done */
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_SAME,
    VERDICT_INCONCLUSIVE,
    VERDICT_INVALID,
    VERDICT_KINDS
};

enum gate_result { GATE_NONE, GATE_PASS, GATE_FAIL, GATE_UNDECIDED, GATE_RESULTS };

/* Where the interval came from. */
enum basis {
    BASIS_NONE,
    BASIS_INDICATIVE,  /* t, on too few blocks to decide anything */
    BASIS_APPROXIMATE, /* t, on too few blocks for ranks */
    BASIS_SIGNED_RANK,
    BASIS_EXACT, /* the range of the pairs' ratios */
    BASES
};

struct verdict {
    enum verdict_kind kind;
    enum gate_result gate;
    size_t pairs;
    enum basis basis;
    /* With this run's share of the report's budget: behind faster, slower and fail. */
    struct interval speedup;
    double confidence;
    /* With the whole budget: behind same and pass. */
    struct interval unshared_speedup;
    double total_speedup;

    /* What kept the verdict or the gate open. */
    bool too_coarse;
    bool beyond_more_runs; /* too coarse, and every block agrees already */
    bool total_misses_gate;
    bool set_aside_misses_gate;
    bool not_positive;
};

/* The first of each is NULL. */
extern const char *const verdict_names[VERDICT_KINDS];
extern const char *const gate_result_names[GATE_RESULTS];
extern const char *const basis_names[BASES];

struct verdict verdict_of(const struct trial *trial, size_t run);

/* After a block that was kept: why sampling should end here, or NULL. The caller minds the time. */
const char *verdict_stop_reason(const struct trial *trial);

/* (B - A) / A in percent. */
double change_pct(const struct run *run, double speedup);

/* The same for an interval, with its ends in order. */
struct interval change_interval_pct(const struct run *run, struct interval speedup);

#endif
