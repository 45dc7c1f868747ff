#include "tests/support/shell.h"
#include "tests/support/suites.h"

#include <signal.h>

static const int signals[] = {SIGINT, SIGTERM, SIGKILL};

START_TEST(a_signal_keeps_the_finished_blocks_and_marks_the_run)
{
    pid_t process = sh_start("abbench run --b cpu --pairs 2000 --param factor=14");
    sh_until("abbench list --json | grep -E '^      \"pairs\": ([4-9]|[0-9]{2,}),'");
    assert_exits(0, "abbench list --json");
    ck_assert_str_eq(text_at(last.json, "runs.0.state"), "running");
    double pairs_before = number_at(last.json, "runs.0.pairs");
    struct phrase id = phrase_of("%s", text_at(last.json, "runs.0.id"));

    kill(process, signals[_i]);
    ck_assert_int_eq(sh_wait(process), 128 + signals[_i]);
    assert_exits(0, "abbench show %s --json", id.text);
    json_t *run = at(last.json, "runs.0");
    ck_assert_str_eq(text_at(run, "state"), "interrupted");
    ck_assert(json_is_null(at(run, "verdict")));
    ck_assert_double_ge(number_at(run, "pairs"), pairs_before);
    ck_assert_double_eq(json_array_size(at(run, "samples")), 2 * number_at(run, "pairs"));
    assert_lacks(last.out, "\"value\": null");
}
END_TEST

START_TEST(ctrl_c_ends_a_long_search)
{
    pid_t process = sh_start("abbench run --b cpu --param factor=60");
    sh_until("abbench list | grep running");
    kill(process, SIGINT);
    ck_assert_int_eq(sh_wait(process), 128 + SIGINT);
    assert_exits(0, "grep 'grind: interrupted' background.out");
}
END_TEST

void add_cli_interrupt_tests(Suite *suite)
{
    ADD_TABLE_TEST(suite, "signals", signals, a_signal_keeps_the_finished_blocks_and_marks_the_run);
    ADD_TESTS(suite, "search", ctrl_c_ends_a_long_search);
}
