#include "core/verdict.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>

const char *const verdict_names[VERDICT_KINDS] = {NULL,   "faster",       "slower",
                                                  "same", "inconclusive", "invalid"};
const char *const gate_result_names[GATE_RESULTS] = {NULL, "pass", "fail", "undecided"};
const char *const basis_names[BASES] = {NULL, "indicative", "approximate", "signed-rank", "exact"};

/* Logs and quotients are not exact: a count that sits on its bound must not fall off it. */
static const double ROUNDING = 1e-12;

static const struct interval no_interval = {NAN, NAN, NAN};

/* What a set of pairs says of the speedup. The intervals are of its logarithm. */
struct estimate {
    enum basis basis;
    struct interval shared, unshared;
    double widening;
    double total_speedup;
};

double change_pct(const struct run *run, double speedup)
{
    return 100 * ((run->higher_is_better ? speedup : 1 / speedup) - 1);
}

struct interval change_interval_pct(const struct run *run, struct interval speedup)
{
    double one = change_pct(run, speedup.low);
    double other = change_pct(run, speedup.high);
    return (struct interval){change_pct(run, speedup.estimate), fmin(one, other), fmax(one, other)};
}

static double look_alpha(const struct plan *plan)
{
    return plan->budget / plan->look_shares;
}

static double shared_alpha(const struct trial *trial)
{
    unsigned judged = 0;
    for (size_t i = 0; i < trial->run_count; i++) {
        judged += trial->runs[i].judged;
    }
    return look_alpha(&trial->plan) / trial->plan.report_trials / (judged ? judged : 1);
}

/* A rate's inverse, so that costs add up as times do. */
static double cost(const struct run *run, double value)
{
    return run->higher_is_better ? 1 / value : value;
}

static double log_speedup(const struct run *run, const struct pairs *pairs, size_t pair)
{
    double log_ratio = log(pairs->values[SIDE_A][pair] / pairs->values[SIDE_B][pair]);
    return run->higher_is_better ? -log_ratio : log_ratio;
}

static double total_speedup(const struct run *run, const struct pairs *pairs)
{
    double totals[SIDES] = {0, 0};
    for (size_t i = 0; i < pairs->count; i++) {
        totals[SIDE_A] += cost(run, pairs->values[SIDE_A][i]);
        totals[SIDE_B] += cost(run, pairs->values[SIDE_B][i]);
    }
    return totals[SIDE_A] / totals[SIDE_B];
}

/* Each arm may be off by half a unit of its last digit, so their ratio by a whole one. */
static double widening(const struct pairs *pairs)
{
    double sum = 0;
    for (int side = 0; side < SIDES; side++) {
        double relative =
            pairs->finest_resolution[side] / median_of(pairs->values[side], pairs->count);
        sum -= log1p(-fmin(relative, 1) / 2);
    }
    return sum;
}

static enum basis block_interval(struct interval *interval, const double *blocks, size_t count,
                                 double alpha)
{
    if (count >= VERDICT_MIN_BLOCKS && signed_rank_interval(interval, blocks, count, alpha)) {
        return BASIS_SIGNED_RANK;
    }
    *interval = t_interval(blocks, count, alpha);
    return count >= VERDICT_MIN_BLOCKS ? BASIS_APPROXIMATE : BASIS_INDICATIVE;
}

static void estimate_from_blocks(struct estimate *estimate, const struct trial *trial,
                                 const struct run *run, const struct pairs *pairs)
{
    size_t count = pairs->count / BLOCK_PAIRS;
    double *blocks = allocate(count, sizeof *blocks);
    for (size_t i = 0; i < count; i++) {
        blocks[i] = (log_speedup(run, pairs, 2 * i) + log_speedup(run, pairs, 2 * i + 1)) / 2;
    }
    estimate->basis = block_interval(&estimate->shared, blocks, count, shared_alpha(trial));
    estimate->unshared = estimate->shared;
    if (shared_alpha(trial) != look_alpha(&trial->plan)) {
        block_interval(&estimate->unshared, blocks, count, look_alpha(&trial->plan));
    }
    estimate->widening = widening(pairs);
    free(blocks);
}

static void estimate_from_counts(struct estimate *estimate, const struct run *run,
                                 const struct pairs *pairs)
{
    double total = log(estimate->total_speedup);
    struct interval range = {total, total, total};
    for (size_t i = 0; i < pairs->count; i++) {
        range.low = fmin(range.low, log_speedup(run, pairs, i));
        range.high = fmax(range.high, log_speedup(run, pairs, i));
    }
    estimate->basis = BASIS_EXACT;
    estimate->shared = estimate->unshared = range;
}

static struct estimate estimate_speedup(const struct trial *trial, size_t index,
                                        bool with_set_aside)
{
    const struct run *run = &trial->runs[index];
    struct estimate estimate = {BASIS_NONE, no_interval, no_interval, 0, NAN};
    struct pairs pairs = trial_pairs(trial, index, with_set_aside);
    if (pairs.count > 0 && pairs.all_positive) {
        estimate.total_speedup = total_speedup(run, &pairs);
        if (run->exact) {
            estimate_from_counts(&estimate, run, &pairs);
        } else {
            estimate_from_blocks(&estimate, trial, run, &pairs);
        }
    }
    pairs_free(&pairs);
    return estimate;
}

static struct interval as_speedup(struct interval logs, double widening)
{
    return (struct interval){exp(logs.estimate), exp(logs.low - widening),
                             exp(logs.high + widening)};
}

static bool reaches_gate(const struct run *run, double speedup)
{
    double allowed = run->gate.max_regression_pct / 100;
    double regression_bound = run->higher_is_better ? 1 - allowed : 1 / (1 + allowed);
    return speedup * (1 + ROUNDING) >= fmax(run->gate.min_speedup, regression_bound);
}

static bool within_tolerance(const struct plan *plan, const struct run *run, double speedup)
{
    return fabs(change_pct(run, speedup)) <= plan->tolerance_pct + 100 * ROUNDING;
}

/* Decides from the intervals alone. */
static void decide(struct verdict *verdict, const struct plan *plan, const struct run *run,
                   const struct estimate *estimate, double widening)
{
    struct interval shared = as_speedup(estimate->shared, widening);
    struct interval unshared = as_speedup(estimate->unshared, widening);
    verdict->speedup = shared;
    verdict->unshared_speedup = unshared;
    verdict->kind = VERDICT_INCONCLUSIVE;
    verdict->gate = gate_is_set(&run->gate) ? GATE_UNDECIDED : GATE_NONE;
    if (estimate->basis < BASIS_APPROXIMATE) {
        return;
    }
    if ((shared.low > 1 || shared.high < 1) && !within_tolerance(plan, run, shared.estimate)) {
        verdict->kind = shared.low > 1 ? VERDICT_FASTER : VERDICT_SLOWER;
    } else if (within_tolerance(plan, run, unshared.low) &&
               within_tolerance(plan, run, unshared.high)) {
        verdict->kind = VERDICT_SAME;
    }
    if (verdict->gate != GATE_NONE && !reaches_gate(run, shared.high)) {
        verdict->gate = GATE_FAIL;
    } else if (verdict->gate != GATE_NONE && reaches_gate(run, unshared.low)) {
        verdict->gate = GATE_PASS;
    }
}

static bool is_decided(const struct verdict *verdict)
{
    return verdict->gate == GATE_NONE ? verdict->kind != VERDICT_INCONCLUSIVE
                                      : verdict->gate != GATE_UNDECIDED;
}

/* Ranks ignore rare slow runs, and reruns can hide slowness that B itself causes. */
static void question_pass(struct verdict *verdict, const struct trial *trial, size_t index)
{
    const struct run *run = &trial->runs[index];
    verdict->total_misses_gate = !reaches_gate(run, verdict->total_speedup);
    if (trial_kept_blocks(trial) < trial->block_count) {
        struct estimate all = estimate_speedup(trial, index, true);
        verdict->set_aside_misses_gate =
            !reaches_gate(run, as_speedup(all.unshared, all.widening).low) ||
            !reaches_gate(run, all.total_speedup);
    }
    if (verdict->total_misses_gate || verdict->set_aside_misses_gate) {
        verdict->gate = GATE_UNDECIDED;
    }
}

/* What the samples say, however the trial ended. */
static struct verdict judge(const struct trial *trial, size_t index)
{
    const struct run *run = &trial->runs[index];
    struct estimate estimate = estimate_speedup(trial, index, false);
    struct verdict verdict = {.pairs = BLOCK_PAIRS * trial_kept_blocks(trial),
                              .basis = estimate.basis,
                              .confidence = run->exact ? NAN : 1 - shared_alpha(trial),
                              .total_speedup = estimate.total_speedup};
    verdict.not_positive = verdict.pairs > 0 && estimate.basis == BASIS_NONE;
    decide(&verdict, &trial->plan, run, &estimate, estimate.widening);

    if (estimate.widening > 0 && !is_decided(&verdict)) {
        struct verdict as_printed = verdict;
        decide(&as_printed, &trial->plan, run, &estimate, 0);
        verdict.too_coarse = is_decided(&as_printed);
        verdict.beyond_more_runs =
            verdict.too_coarse && estimate.shared.low == estimate.shared.high;
    }
    if (verdict.gate == GATE_PASS) {
        question_pass(&verdict, trial, index);
    }
    return verdict;
}

struct verdict verdict_of(const struct trial *trial, size_t run)
{
    bool gated = gate_is_set(&trial->runs[run].gate);
    bool invalid = trial_stopped_because(trial, STOP_INVALID);
    if (invalid || trial->state != STATE_DONE) {
        enum gate_result gate = invalid ? GATE_FAIL : GATE_UNDECIDED;
        return (struct verdict){.kind = invalid ? VERDICT_INVALID : VERDICT_NONE,
                                .gate = gated ? gate : GATE_NONE,
                                .pairs = BLOCK_PAIRS * trial_kept_blocks(trial),
                                .speedup = no_interval,
                                .confidence = NAN,
                                .unshared_speedup = no_interval,
                                .total_speedup = NAN};
    }
    struct verdict verdict = judge(trial, run);
    if (trial_stopped_because(trial, STOP_UNSETTLED)) {
        verdict.kind = VERDICT_INCONCLUSIVE;
        verdict.gate = gated ? GATE_UNDECIDED : GATE_NONE;
    }
    return verdict;
}

/* An alarm that rests on the t approximation waits for the next look's exact interval. */
static bool may_stop_on(const struct verdict *verdict)
{
    bool alarm = verdict->kind == VERDICT_FASTER || verdict->kind == VERDICT_SLOWER ||
                 verdict->gate == GATE_FAIL;
    return is_decided(verdict) && !(alarm && verdict->basis == BASIS_APPROXIMATE);
}

const char *verdict_stop_reason(const struct trial *trial)
{
    const struct plan *plan = &trial->plan;
    size_t blocks = trial_kept_blocks(trial);
    bool last_look = blocks >= plan->looks[plan->look_count - 1];
    bool at_look = last_look;
    for (unsigned i = 0; i < plan->look_count; i++) {
        at_look |= plan->looks[i] == blocks;
    }
    if (plan->pairs || !at_look) {
        return last_look ? STOP_PAIRS : NULL;
    }
    const char *reason = STOP_DECIDED;
    for (size_t i = 0; i < trial->run_count && trial->runs[i].judged; i++) {
        struct verdict verdict = judge(trial, i);
        if (verdict.beyond_more_runs) {
            reason = STOP_RESOLUTION;
        } else if (!may_stop_on(&verdict)) {
            return last_look ? STOP_PAIRS : NULL;
        }
    }
    return reason;
}
