/* The grind workload, CPU against a device that misbehaves. */
#include "runner/workload.h"
#include "runner/loop.h"
#include "tests/support/faults.h"
#include "tests/support/suites.h"
#include "tests/support/trials.h"

static const struct {
    struct faults faults;
    const char *code, *words;
} cases[] = {
    {{.device = FAULT_NONE}, NULL, NULL},
    {{.device = FAULT_WRONG_NONCE}, REASON_WRONG_RESULT, "B: the device returned the wrong nonce"},
    {{.device = FAULT_ERROR, .healthy_windows = 20}, REASON_FAILED, "injected error"},
    {{.device = FAULT_NOT_SMALLEST}, REASON_WRONG_RESULT, "the larger is not the smallest"},
    {{.library_returns_wrong_nonces = true},
     REASON_WRONG_RESULT,
     "does not meet factor 9 for seed"},
    {{.device = FAULT_ERROR, .library_falls_back = true}, REASON_FALLBACK, "fell back to the CPU"},
};

START_TEST(only_right_answers_from_the_device_have_a_speed)
{
    size_t index = _i % COUNT_OF(cases);
    faults = cases[index].faults;
    faults.simulate_device = _i < (int)COUNT_OF(cases);
    ck_assert(freopen("stderr.txt", "w", stderr));

    struct plan plan = plan_with("pairs=14");
    struct trial *trial = trial_new("grind", &plan);
    const struct workload *workload = NULL;
    struct backend backends[SIDES];
    struct arm arms[SIDES] = {0};
    assert_ok(workload_find(&workload, "grind", &error));
    assert_ok(workload_set_parameter(trial->parameters, workload, "factor", "9", &error));
    assert_ok(workload_set_parameter(trial->parameters, workload, "seeds", "3", &error));
    assert_ok(backend_parse(&backends[SIDE_A], "cpu", &error));
    assert_ok(backend_parse(&backends[SIDE_B], "cuda", &error));
    workload->plan(trial, backends, false);
    assert_ok(workload_open(arms, trial, workload, backends, NULL, &error));
    assert_ok(loop_run(trial, arms, &(struct loop_observer){0}, &error));

    ck_assert((verdict_of(trial, 0).kind == VERDICT_INVALID) == (cases[index].code != NULL));
    if (cases[index].code) {
        ck_assert_str_eq(text_at(trial->reasons, "0.code"), cases[index].code);
        assert_has(text_at(trial->reasons, "0.message"), cases[index].words);
    }
    arms_close(arms);
    trial_free(trial);
}
END_TEST

void add_workload_tests(Suite *suite)
{
    const int count = COUNT_OF(cases);
    ADD_TABLE_TEST(suite, "simulated-device", cases,
                   only_right_answers_from_the_device_have_a_speed);
    ADD_LOOP_TESTS_UNLESS(no_gpu(), suite, "cuda", count, 2 * count,
                          only_right_answers_from_the_device_have_a_speed);
}
