#include "core/random.h"
#include "tests/support/suites.h"
#include "tests/support/trials.h"

static void assert_looks(const char *settings, const char *looks, unsigned shares)
{
    struct plan plan = plan_with(settings);
    json_t *json = plan_to_json(&plan);
    char *text = json_dumps(at(json, "looks"), JSON_COMPACT);
    ck_assert_str_eq(text, looks);
    ck_assert_uint_eq(plan.look_shares, shares);
    free(text);
    json_decref(json);
}

START_TEST(looks_follow_the_limits)
{
    assert_looks("", "[12,16,24,32,48,64,96,128]", 8);
    assert_looks("max_pairs=40", "[12,16,20]", 8);
    assert_looks("max_pairs=32", "[12,16]", 8);
    assert_looks("max_pairs=6", "[3]", 8);
    assert_looks("pairs=13", "[7]", 1);
    struct plan plan = plan_with("max_pairs=20");
    plan.pairs = 22;
    assert_fails(plan_finish(&plan, &error), "above max_pairs (20)");
}
END_TEST

START_TEST(a_plan_survives_json)
{
    struct plan plan =
        plan_with("seed=18446744073709551615 tolerance=0.3 min_speedup=1.1 "
                  "max_regression=2% max_time=90s timeout=0.5 warmup=3 max_pairs=70");
    plan.report_trials = 3;
    json_t *json = plan_to_json(&plan);
    struct plan read;
    assert_ok(plan_from_json(&read, json, &error));
    json_t *again = plan_to_json(&read);
    ck_assert(json_equal(json, again));
    ck_assert_uint_eq(read.seed, UINT64_MAX);

    json_object_set_new(json, "budget", json_real(0));
    assert_fails(plan_from_json(&read, json, &error), "damaged");
    json_object_set_new(json, "method", json_string("later"));
    assert_fails(plan_from_json(&read, json, &error), "upgrade abbench");
    json_decref(json);
    json_decref(again);
}
END_TEST

START_TEST(the_generator_is_splitmix64)
{
    ck_assert_uint_eq(random_at(0, 0), 0xe220a8397b1dcdaf);
    ck_assert_uint_eq(random_at(0, 1), 0x6e789e6aa1b965f4);
}
END_TEST

/* Forcing the mirrors to balance would let periodic interference line up with them. */
START_TEST(the_coin_is_fair_and_not_balanced)
{
    int by_mirrors_in_four[5] = {0};
    for (uint64_t seed = 0; seed < 16000; seed++) {
        struct plan plan = plan_defaults(seed);
        int mirrors = 0;
        for (unsigned block = 0; block < 4; block++) {
            mirrors += plan_mirrors_block(&plan, block);
        }
        by_mirrors_in_four[mirrors]++;
    }
    const int binomial[] = {1000, 4000, 6000, 4000, 1000};
    for (int i = 0; i < 5; i++) {
        assert_near(by_mirrors_in_four[i], binomial[i], 0.1);
    }
}
END_TEST

void add_plan_tests(Suite *suite)
{
    ADD_TESTS(suite, "plan", looks_follow_the_limits, a_plan_survives_json,
              the_generator_is_splitmix64, the_coin_is_fair_and_not_balanced);
}
