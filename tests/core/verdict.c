#include "core/summary.h"
#include "tests/support/suites.h"
#include "tests/support/trials.h"

static const struct {
    const char *settings;
    unsigned blocks;
    double b, noise; /* A takes 100 */
    enum verdict_kind kind;
    enum gate_result gate;
    enum basis basis;
} cases[] = {
    {"", 12, 70, 0.02, VERDICT_FASTER, GATE_NONE, BASIS_SIGNED_RANK},
    {"", 12, 105, 0.02, VERDICT_SLOWER, GATE_NONE, BASIS_SIGNED_RANK},
    {"", 12, 100, 0.005, VERDICT_SAME, GATE_NONE, BASIS_SIGNED_RANK},
    {"", 12, 100.5, 0.001, VERDICT_SAME, GATE_NONE, BASIS_SIGNED_RANK},
    {"tolerance=0.1", 12, 100.5, 0.001, VERDICT_SLOWER, GATE_NONE, BASIS_SIGNED_RANK},
    {"", 12, 100, 0.2, VERDICT_INCONCLUSIVE, GATE_NONE, BASIS_SIGNED_RANK},
    {"min_speedup=1.3", 12, 70, 0.02, VERDICT_FASTER, GATE_PASS, BASIS_SIGNED_RANK},
    {"min_speedup=1.43", 12, 70, 0.02, VERDICT_FASTER, GATE_UNDECIDED, BASIS_SIGNED_RANK},
    {"min_speedup=1.5", 12, 70, 0.02, VERDICT_FASTER, GATE_FAIL, BASIS_SIGNED_RANK},
    {"max_regression=2", 12, 101.9, 0.0001, VERDICT_SLOWER, GATE_PASS, BASIS_SIGNED_RANK},
    {"max_regression=2", 12, 102.02, 0.0001, VERDICT_SLOWER, GATE_FAIL, BASIS_SIGNED_RANK},
    {"max_regression=2 min_speedup=2", 12, 70, 0, VERDICT_FASTER, GATE_FAIL, BASIS_SIGNED_RANK},
    {"pairs=16", 8, 70, 0.02, VERDICT_FASTER, GATE_NONE, BASIS_SIGNED_RANK},
    {"pairs=14", 7, 70, 0.02, VERDICT_FASTER, GATE_NONE, BASIS_APPROXIMATE},
    {"", 10, 70, 0.02, VERDICT_FASTER, GATE_NONE, BASIS_APPROXIMATE},
    {"pairs=12 min_speedup=1", 6, 10, 0.01, VERDICT_INCONCLUSIVE, GATE_UNDECIDED, BASIS_INDICATIVE},
    {"pairs=2", 1, 10, 0, VERDICT_INCONCLUSIVE, GATE_NONE, BASIS_INDICATIVE},
    {"min_speedup=1", 12, 0, 0, VERDICT_INCONCLUSIVE, GATE_UNDECIDED, BASIS_NONE},
};

START_TEST(samples_get_their_verdict)
{
    struct trial *trial = trial_with(cases[_i].settings);
    add_noisy_blocks(trial, cases[_i].blocks, cases[_i].b, cases[_i].noise);
    struct verdict verdict = verdict_of(trial, 0);
    ck_assert_int_eq(verdict.kind, cases[_i].kind);
    ck_assert_int_eq(verdict.gate, cases[_i].gate);
    ck_assert_int_eq(verdict.basis, cases[_i].basis);
    ck_assert(has_reason(trial, "too_few_pairs") == (verdict.basis == BASIS_INDICATIVE));
    trial_free(trial);
}
END_TEST

START_TEST(where_more_is_better_the_ratio_turns_over)
{
    struct trial *trial = trial_with("max_regression=19");
    trial->runs[0].higher_is_better = true;
    add_noisy_blocks(trial, 12, 80, 0);
    struct verdict verdict = verdict_of(trial, 0);
    ck_assert_int_eq(verdict.kind, VERDICT_SLOWER);
    ck_assert_int_eq(verdict.gate, GATE_FAIL);
    assert_near(verdict.speedup.estimate, 0.8, 1e-12);
    assert_near(change_pct(&trial->runs[0], verdict.speedup.estimate), -20, 1e-12);
    trial->runs[0].gate.max_regression_pct = 21;
    ck_assert_int_eq(verdict_of(trial, 0).gate, GATE_PASS);
    trial_free(trial);
}
END_TEST

START_TEST(only_a_finished_valid_trial_has_a_speed)
{
    struct trial *trial = trial_with("min_speedup=1.1");
    add_noisy_blocks(trial, 12, 50, 0.01);
    trial_stop(trial, STATE_DONE, STOP_INVALID);
    struct verdict verdict = verdict_of(trial, 0);
    ck_assert(verdict.kind == VERDICT_INVALID && verdict.gate == GATE_FAIL);
    ck_assert_double_nan(verdict.speedup.estimate);
    trial_stop(trial, STATE_INTERRUPTED, STOP_INTERRUPTED);
    verdict = verdict_of(trial, 0);
    ck_assert(verdict.kind == VERDICT_NONE && verdict.gate == GATE_UNDECIDED);
    trial_stop(trial, STATE_DONE, STOP_UNSETTLED);
    verdict = verdict_of(trial, 0);
    ck_assert(verdict.kind == VERDICT_INCONCLUSIVE && verdict.gate == GATE_UNDECIDED);
    trial_free(trial);
}
END_TEST

START_TEST(sharing_the_budget_widens_alarms_but_not_passes)
{
    struct trial *trial = trial_with("");
    add_noisy_blocks(trial, 32, 103, 0.05);
    struct verdict alone = verdict_of(trial, 0);
    trial->plan.report_trials = 50;
    trial_add_judged_run(trial, "second", "ns");
    trial_add_run(trial, "informs", "ns");
    while (trial->block_count) {
        trial_drop_last_block(trial);
    }
    add_noisy_blocks(trial, 32, 103, 0.05);
    struct verdict shared = verdict_of(trial, 0);
    assert_near(1 - shared.confidence, 0.01 / 8 / 50 / 2, 1e-9);
    ck_assert(shared.speedup.low < alone.speedup.low && shared.speedup.high > alone.speedup.high);

    trial->runs[0].gate.min_speedup = alone.speedup.low;
    ck_assert_int_eq(verdict_of(trial, 0).gate, GATE_PASS);
    trial->runs[0].gate.min_speedup = (alone.speedup.high + shared.speedup.high) / 2;
    ck_assert_int_eq(verdict_of(trial, 0).gate, GATE_UNDECIDED);
    trial_free(trial);
}
END_TEST

static void add_printed_blocks(struct trial *trial, double a, double b, double resolution)
{
    for (int i = 0; i < 12; i++) {
        struct block *block = add_block(trial, a, b);
        for (int position = 0; position < BLOCK_EXECUTIONS; position++) {
            block->samples[position].resolution = resolution;
        }
    }
}

/* 0.046 and 0.053, which is 15% more, both print as 0.05. */
START_TEST(two_printed_decimals_cannot_pass_a_fine_gate)
{
    struct trial *trial = trial_with("max_regression=2");
    add_printed_blocks(trial, 0.05, 0.05, 0.01);
    struct verdict verdict = verdict_of(trial, 0);
    ck_assert(verdict.kind == VERDICT_INCONCLUSIVE && verdict.gate == GATE_UNDECIDED);
    ck_assert(verdict.speedup.low <= 0.045 / 0.055 && verdict.speedup.high >= 0.055 / 0.045);
    ck_assert(has_reason(trial, "too_coarse"));
    ck_assert_str_eq(verdict_stop_reason(trial), STOP_RESOLUTION);
    trial_free(trial);

    trial = trial_with("max_regression=2");
    add_printed_blocks(trial, 18.89, 18.89, 0.01);
    ck_assert_int_eq(verdict_of(trial, 0).gate, GATE_PASS);
    trial_free(trial);
}
END_TEST

START_TEST(exact_counts_are_compared_directly)
{
    const double counts[] = {100, 102, 103};
    const enum gate_result results[] = {GATE_PASS, GATE_PASS, GATE_FAIL};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        struct trial *trial = trial_with("max_regression=2 pairs=2");
        trial->runs[0].exact = true;
        add_block(trial, 100, counts[i])->samples[0].resolution = 1;
        struct verdict verdict = verdict_of(trial, 0);
        ck_assert_int_eq(verdict.gate, results[i]);
        ck_assert_int_eq(verdict.kind, i == 0 ? VERDICT_SAME : VERDICT_SLOWER);
        trial_free(trial);
    }
}
END_TEST

static void double_one_b_run(struct block *block, unsigned pair)
{
    block->samples[block_side_at(block, 2 * pair) == SIDE_B ? 2 * pair : 2 * pair + 1].value *= 2;
}

START_TEST(one_slow_run_in_ten_passes_only_if_none_was_seen)
{
    uint64_t state = 1;
    for (int report = 0; report < 100; report++) {
        struct trial *trial = trial_with("max_regression=2");
        int slow_runs = 0;
        do {
            add_noisy_blocks(trial, 1, 100, 0.002);
            for (unsigned pair = 0; pair < BLOCK_PAIRS; pair++) {
                if (random_unit(&state) < 0.1) {
                    double_one_b_run(&trial->blocks[trial->block_count - 1], pair);
                    slow_runs++;
                }
            }
        } while (!verdict_stop_reason(trial));
        ck_assert((verdict_of(trial, 0).gate == GATE_PASS) == (slow_runs == 0));
        trial_free(trial);
    }
}
END_TEST

START_TEST(slow_runs_that_the_ranks_ignore_show_in_the_totals)
{
    struct trial *trial = trial_with("max_regression=2");
    add_noisy_blocks(trial, 128, 100, 0.002);
    for (size_t i = 0; i < trial->block_count; i += 8) {
        double_one_b_run(&trial->blocks[i], 0);
    }
    struct verdict verdict = verdict_of(trial, 0);
    ck_assert_double_gt(verdict.speedup.low, 1 / 1.02);
    assert_near(verdict.total_speedup, 1 / 1.0625, 0.001);
    ck_assert_int_eq(verdict.gate, GATE_UNDECIDED);
    ck_assert(has_reason(trial, "total_misses_gate"));
    trial_free(trial);
}
END_TEST

START_TEST(slowness_in_set_aside_blocks_does_not_pass)
{
    const double disturbed[] = {100, 130};
    for (size_t i = 0; i < COUNT_OF(disturbed); i++) {
        struct trial *trial = trial_with("max_regression=2");
        for (int block = 0; block < 4; block++) {
            add_block(trial, 100, disturbed[i])->set_aside = copy_text("hardware slowdown");
        }
        add_noisy_blocks(trial, 12, 100, 0.002);
        struct verdict verdict = verdict_of(trial, 0);
        ck_assert_uint_eq(verdict.pairs, 24);
        ck_assert_int_eq(verdict.kind, VERDICT_SAME);
        ck_assert_int_eq(verdict.gate, i == 0 ? GATE_PASS : GATE_UNDECIDED);
        ck_assert(has_reason(trial, "set_aside_misses_gate") == (i == 1));
        trial_free(trial);
    }
}
END_TEST

static size_t blocks_until_stop(const char *settings, unsigned trials, double b, double noise,
                                const char *reason)
{
    struct trial *trial = trial_with(settings);
    trial->plan.report_trials = trials;
    do {
        add_noisy_blocks(trial, 1, b, noise);
    } while (!verdict_stop_reason(trial));
    ck_assert_str_eq(verdict_stop_reason(trial), reason);
    size_t blocks = trial->block_count;
    trial_free(trial);
    return blocks;
}

START_TEST(sampling_stops_at_the_first_look_that_decides)
{
    ck_assert_uint_eq(blocks_until_stop("", 1, 70, 0.02, STOP_DECIDED), 12);
    ck_assert_uint_eq(blocks_until_stop("pairs=40", 1, 70, 0.02, STOP_PAIRS), 20);
    ck_assert_uint_eq(blocks_until_stop("", 1, 100, 0.2, STOP_PAIRS), 128);
    ck_assert_uint_eq(blocks_until_stop("max_pairs=40", 1, 100, 0.2, STOP_PAIRS), 20);
    ck_assert_uint_gt(blocks_until_stop("min_speedup=1.41", 1, 70, 0.03, STOP_DECIDED), 12);
    ck_assert_uint_eq(blocks_until_stop("max_regression=20", 1, 100, 0.1, STOP_DECIDED), 12);
    /* Twelve blocks are too few for ranks at a third of the budget, which only alarms spend. */
    ck_assert_uint_eq(blocks_until_stop("", 3, 70, 0.02, STOP_DECIDED), 16);
    ck_assert_uint_eq(blocks_until_stop("", 3, 100, 0.002, STOP_DECIDED), 12);
}
END_TEST

START_TEST(swapping_the_arms_inverts_the_interval)
{
    for (unsigned blocks = 2; blocks < 40; blocks++) {
        struct trial *trial = trial_with("");
        add_noisy_blocks(trial, blocks, 90 + blocks, 0.1);
        struct interval forward = verdict_of(trial, 0).speedup;
        for (size_t i = 0; i < blocks; i++) {
            trial->blocks[i].mirrored = !trial->blocks[i].mirrored;
        }
        struct interval backward = verdict_of(trial, 0).speedup;
        ck_assert(forward.low <= forward.estimate && forward.estimate <= forward.high);
        assert_near(forward.estimate * backward.estimate, 1, 1e-12);
        assert_near(forward.low * backward.high, 1, 1e-12);
        trial_free(trial);
    }
}
END_TEST

START_TEST(the_summary_gives_jitter_drift_and_paired_tests)
{
    struct trial *trial = trial_with("");
    add_block(trial, 100, 50);
    add_block(trial, 110, 55);
    add_block(trial, 999, 999)->set_aside = copy_text("another program");
    struct summary summary = summary_of(trial, 0);
    assert_near(summary.median[SIDE_A], 105, 1e-12);
    assert_near(summary.jitter_pct[SIDE_B], 100 * sqrt(25.0 / 3) / 52.5, 1e-12);
    assert_near(summary.drift_pct, 10, 1e-12);
    assert_near(paired_tests_of(trial, 0).t_change_pct.estimate, -50, 1e-12);
    assert_near(paired_tests_of(trial, 0).wilcoxon_p, 2.0 / 16, 1e-12);
    trial_free(trial);
}
END_TEST

void add_verdict_tests(Suite *suite)
{
    ADD_TABLE_TEST(suite, "table", cases, samples_get_their_verdict);
    ADD_TESTS(suite, "rules", where_more_is_better_the_ratio_turns_over,
              only_a_finished_valid_trial_has_a_speed,
              sharing_the_budget_widens_alarms_but_not_passes,
              sampling_stops_at_the_first_look_that_decides, swapping_the_arms_inverts_the_interval,
              the_summary_gives_jitter_drift_and_paired_tests);
    ADD_TESTS(suite, "traps", two_printed_decimals_cannot_pass_a_fine_gate,
              exact_counts_are_compared_directly, one_slow_run_in_ten_passes_only_if_none_was_seen,
              slow_runs_that_the_ranks_ignore_show_in_the_totals,
              slowness_in_set_aside_blocks_does_not_pass);
}
