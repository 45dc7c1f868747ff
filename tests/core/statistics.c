/* Against tests/data/scipy-values.json, which make_scipy_values.py beside it prints. */
#include "core/statistics.h"
#include "core/student.h"
#include "tests/support/suites.h"
#include "tests/support/test.h"

enum { MAX_VALUES = 64 };

static size_t read_values(double *values, json_t *example)
{
    size_t count = json_array_size(at(example, "values"));
    for (size_t i = 0; i < count; i++) {
        values[i] = json_number_value(json_array_get(at(example, "values"), i));
    }
    return count;
}

START_TEST(tests_and_intervals_equal_scipys)
{
    json_t *data = load_data("scipy-values.json");
    json_t *example = json_array_get(at(data, "samples"), _i);
    double values[MAX_VALUES];
    size_t count = read_values(values, example);
    double alpha = number_at(example, "alpha");

    assert_near(t_test_p(values, count), number_at(example, "t_p"), 1e-10);
    assert_near(t_interval(values, count, alpha).low, number_at(example, "t_interval.0"), 1e-6);
    assert_near(t_interval(values, count, alpha).high, number_at(example, "t_interval.1"), 1e-6);
    assert_near(signed_rank_p(values, count), number_at(example, "wilcoxon_p"), 1e-12);

    struct interval interval;
    bool exists = signed_rank_interval(&interval, values, count, alpha);
    ck_assert(exists == json_is_array(at(example, "rank_interval")));
    if (exists) {
        assert_near(interval.estimate, number_at(example, "rank_interval.0"), 1e-12);
        assert_near(interval.low, number_at(example, "rank_interval.1"), 1e-12);
        assert_near(interval.high, number_at(example, "rank_interval.2"), 1e-12);
    }
    json_decref(data);
}
END_TEST

START_TEST(wilcoxon_with_ties_and_zeros_equals_scipys_enumeration)
{
    json_t *data = load_data("scipy-values.json");
    json_t *example = json_array_get(at(data, "tied"), _i);
    double values[MAX_VALUES];
    size_t count = read_values(values, example);
    assert_near(signed_rank_p(values, count), number_at(example, "wilcoxon_p"), 1e-12);
    json_decref(data);
}
END_TEST

START_TEST(students_tail_equals_scipys)
{
    json_t *data = load_data("scipy-values.json");
    ck_assert_uint_eq(json_array_size(at(data, "student")), 24);
    for (size_t i = 0; i < 24; i++) {
        json_t *row = json_array_get(at(data, "student"), i);
        double t = number_at(row, "0");
        assert_near(student_two_sided_p(t, number_at(row, "1")), number_at(row, "2"), 1e-9);
        assert_near(student_critical_value(number_at(row, "2"), number_at(row, "1")), t, 1e-8);
    }
    json_decref(data);
}
END_TEST

START_TEST(values_without_spread_give_no_nonsense)
{
    const double zeros[12] = {0};
    const double ones[] = {1, 1, 1};
    struct interval interval;
    ck_assert(signed_rank_interval(&interval, zeros, 12, 0.00125));
    ck_assert(interval.low == 0 && interval.high == 0);
    ck_assert_double_eq(signed_rank_p(zeros, 12), 1);
    ck_assert_double_nan(t_test_p(zeros, 12));
    ck_assert_double_eq(t_test_p(ones, 3), 0);
    ck_assert_double_nan(t_interval(ones, 1, 0.05).low);
    ck_assert_double_nan(median_of(ones, 0));
}
END_TEST

void add_statistics_tests(Suite *suite)
{
    ADD_LOOP_TESTS_UNLESS(NULL, suite, "samples", 0, 10, tests_and_intervals_equal_scipys);
    ADD_LOOP_TESTS_UNLESS(NULL, suite, "ties", 0, 3,
                          wilcoxon_with_ties_and_zeros_equals_scipys_enumeration);
    ADD_TESTS(suite, "edges", students_tail_equals_scipys, values_without_spread_give_no_nonsense);
}
