/* A faster wrong answer must not pass. */
#include "tests/support/shell.h"
#include "tests/support/suites.h"

static const struct {
    const char *arguments;
    const char *refusal; /* NULL if the answers are right */
} cases[] = {
    {"'echo $ABBENCH_SEED' 'printenv ABBENCH_SEED; echo noise >&2' --same-output", NULL},
    {"true : --same-output", NULL},
    {"'echo 42' 'echo 41' --same-output", "B's stdout differs from A's: '41' against '42'"},
    {"'echo 42' 'printf 42' --same-output", "SHA-256"},
    {"'echo 1' 'echo >> n; [ $(wc -l < n) = 3 ] || echo 1' --same-output", "differs"},
    {"'echo 1 > x; echo 2 > y; echo a' 'echo 1 > x; echo 2 > y' --output x --output ./y", NULL},
    {"'echo 1 > x; echo 2 > y' 'echo 1 > x; echo 3 > y' --output x --output y", "B's y differs"},
    {"'echo 1 > x' true --output x", "B: the command did not write the file x"},
    {"'echo 1 > x' 'rm x; mkfifo x' --output x", "did not write"},
    {"'echo 42' 'echo 42' --check 'grep -qx 42'", NULL},
    {"'echo 42' 'echo 41' --check 'grep -x 42 || { echo bad proof; false; }'",
     "B: the check exited with 1. Its output ends:\nbad proof"},
    {"'echo $ABBENCH_SEED > p' 'echo $ABBENCH_SEED > $ABBENCH_OUTPUT/p' --check 'grep -qx "
     "$ABBENCH_SEED \"$ABBENCH_OUTPUT/p\"'",
     NULL},
    {"'echo 1 > p' true --check 'test -s \"$ABBENCH_OUTPUT\"/p'", "did not write the file p"},
    {"'echo 1 > p' true --check 'test -s p'", "did not write the file p"},
    {"'echo 1 > p' 'echo 1 > p' --check 'test -s reference -a -s p'", NULL},
    {"true true --b-env LAX=1 --check 'test -z \"$LAX\"'", NULL},
    {"'echo 1.0 2.0' 'echo 1.0 2.0' --reference reference", NULL},
    {"'echo 1.0 2.5' 'echo 1.0 2.5' --reference reference",
     "A's stdout differs from the reference"},
    {"'echo 1 2' 'echo 1.00001 2' --rtol 1e-4", NULL},
    {"'echo 1 2' 'echo 1 2.1' --atol 0.01 --reference reference",
     "the worst, element 1 (line 1) is 2.1 against 2, off by 0.1 with 0.01 allowed"},
    {"'echo 1 nan' 'echo 1 nan' --atol 1", "is nan"},
    {"'printf \"\\0\\0\\200\\77\" > o.f32' 'printf \"\\1\\0\\200\\77\" > o.f32' --output o.f32 "
     "--rtol 1e-6",
     NULL},
    {"'printf \"\\0\\0\\200\\77\"' 'printf \"\\0\\0\\0\\100\"' --float-format f32",
     "is 2 against 1"},
};

START_TEST(outputs_are_judged)
{
    write_file("reference", "1.0 2.0\n");
    assert_exits(cases[_i].refusal ? 1 : 0, "abbench compare --json --pairs 2 %s",
                 cases[_i].arguments);
    ck_assert(json_is_true(at(last.json, "runs.0.b.checked")));
    if (cases[_i].refusal) {
        ck_assert_str_eq(text_at(last.json, "runs.0.reasons.0.code"), "wrong_result");
        assert_has(text_at(last.json, "runs.0.reasons.0.message"), cases[_i].refusal);
    }
}
END_TEST

START_TEST(a_passing_report_gives_the_worst_element_too)
{
    assert_exits(0, "abbench compare --pairs 2 'echo 1 100 3' 'echo 1.005 100.1 3' --rtol 0.01");
    assert_has(last.out, "Worst B   stdout: element 0 (line 1) is 1.005 against 1");
    assert_exits(0, "abbench compare --pairs 2 true true");
    assert_has(last.out, "not checked");
}
END_TEST

void add_cli_correctness_tests(Suite *suite)
{
    ADD_TABLE_TEST(suite, "outputs", cases, outputs_are_judged);
    ADD_TESTS(suite, "report", a_passing_report_gives_the_worst_element_too);
}
