/* Everything that is fixed before a trial starts. It is stored, so verdicts can be recomputed. */
#ifndef CORE_PLAN_H
#define CORE_PLAN_H

#include "core/error.h"
#include "core/json.h"

#include <stdbool.h>

/* A change to how verdicts are reached needs a new name, and the old method must stay. */
#define PLAN_METHOD "abba-signed-rank-1"

enum { PLAN_MAX_PAIRS = 2000, PLAN_MAX_LOOKS = 8 };

/* A bound that is not set is NAN. */
struct gate {
    double min_speedup;
    double max_regression_pct;
};

struct plan {
    unsigned pairs; /* one look after this many; 0 to stop as soon as a look decides */
    unsigned max_pairs;
    unsigned warmup;
    unsigned max_reruns; /* of one disturbed block */
    double max_time;     /* seconds of measuring */
    double timeout;      /* seconds for one execution */
    double tolerance_pct;
    struct gate gate;
    uint64_t seed;
    double budget;          /* the report's chance of a false alarm */
    unsigned report_trials; /* that share it */

    /* Set by plan_finish(). */
    unsigned looks[PLAN_MAX_LOOKS]; /* in blocks */
    unsigned look_count;
    unsigned look_shares; /* each look spends one of this many shares of the budget */
};

/* What users may set, on the command line (with dashes) and in a suite file. */
struct plan_setting {
    const char *key;
    const char *value_name;
    const char *help;
    int (*set)(struct plan *plan, const char *text, struct error *error);
};

/* Ends with a NULL key. */
extern const struct plan_setting plan_settings[];

struct plan plan_defaults(uint64_t seed);

/* Checks the settings against each other, and lays out the looks. */
int plan_finish(struct plan *plan, struct error *error);

struct gate gate_none(void);
bool gate_is_set(const struct gate *gate);
json_t *gate_to_json(const struct gate *gate);

/* Whether the block runs B-A-A-B. */
bool plan_mirrors_block(const struct plan *plan, unsigned block);

/* Below 2^31, which every language's generator and every shell accepts. */
uint32_t plan_pair_seed(const struct plan *plan, unsigned pair);
uint32_t plan_warmup_seed(const struct plan *plan, unsigned round);

json_t *plan_to_json(const struct plan *plan);
int plan_from_json(struct plan *plan, const json_t *json, struct error *error);

#endif
