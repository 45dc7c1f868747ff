/* Measuring commands. */
#include "tests/support/shell.h"
#include "tests/support/suites.h"

#include <signal.h>
#include <sys/resource.h>

#define COMPARE "abbench compare --json --pairs 2 "

static const struct {
    const char *arguments, *code, *words;
} invalid[] = {
    {"true 'echo oh no >&2; exit 3'", "failed",
     "B: the command exited with 3. Its output ends:\noh no"},
    {"'kill -SEGV $$' true", "failed", "A: the command died of signal 11"},
    {"true no-such-program", "failed", "not found"},
    {"true 'echo started; sleep 100' --timeout 1s", "timeout",
     "timeout of 1 s. Its output ends:\nstarted"},
    {"true true --setup 'exit 4'", "failed", "the set-up exited with 4"},
    {"true true --b-prepare false", "failed", "B: the prepare step exited with 1"},
    {"true 'printf \"\\033[31mfalling\\033[0m back\\r\\n\" >&2' --fail-on '^falling back$'",
     "fail_on", "the line 'falling back' matches"},
    {"'echo proved' 'echo hmm' --expect proved", "expect",
     "B: no line matches expect. Its output ends:\nhmm"},
    {"'echo t=1' 'echo nothing' --extract 't=(.*)'", "bad_metric",
     "no line matches 't=(.*)'. Its output ends:\nnothing"},
    {"'echo 1' 'echo 0.00' --extract '.*'", "bad_metric", "above zero"},
    {"'echo 1' 'echo -3' --extract '.*'", "bad_metric", "above zero"},
    {"'echo 1' 'echo nan' --extract '.*'", "bad_metric", "finite"},
    {"'echo 1' 'echo inf' --extract '.*'", "bad_metric", "finite"},
    {"'echo 1' 'echo 1,234' --extract '.*'", "bad_metric", "could be a decimal point"},
    {"true 'echo aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!' --fail-on '^(a|aa)+$'",
     "failed", "too costly"},
    {"'truncate -s 17G x' 'truncate -s 17G x' --output x", "limit", "x is over 16 GiB"},
    {"true true --require-gpu", "no_gpu", "B: it must use a GPU"},
};

START_TEST(a_bad_execution_makes_the_run_invalid)
{
    assert_exits(1, COMPARE "%s", invalid[_i].arguments);
    ck_assert_str_eq(text_at(last.json, "runs.0.verdict"), "invalid");
    ck_assert(json_is_null(at(last.json, "runs.0.speedup")));
    ck_assert_str_eq(text_at(last.json, "runs.0.reasons.0.code"), invalid[_i].code);
    assert_has(text_at(last.json, "runs.0.reasons.0.message"), invalid[_i].words);
}
END_TEST

START_TEST(wall_time_cpu_time_and_memory_are_the_commands_own)
{
    assert_exits(0, COMPARE "'sleep 0.1' 'dd if=/dev/zero of=/dev/null bs=200M count=1'");
    ck_assert_str_eq(text_at(last.json, "runs.0.metric"), "time");
    ck_assert_double_ge(number_at(last.json, "runs.0.a.median"), 0.1e9);
    ck_assert_str_eq(text_at(last.json, "runs.0.a.backend"), "cpu");
    ck_assert_str_eq(text_at(last.json, "runs.1.metric"), "cpu_time");
    ck_assert_double_gt(number_at(last.json, "runs.1.b.median"), 0);
    ck_assert_str_eq(text_at(last.json, "runs.2.metric"), "peak_memory");
    assert_near(number_at(last.json, "runs.2.b.median"), 205 << 20, 0.03);
    ck_assert(sanitized() || number_at(last.json, "runs.2.a.median") < 5 << 20);

    assert_exits(0, COMPARE "true true --metric peak_memory");
    ck_assert_str_eq(text_at(last.json, "runs.0.metric"), "peak_memory");
    ck_assert(json_is_true(at(last.json, "runs.0.judged")) &&
              json_is_false(at(last.json, "runs.1.judged")));
}
END_TEST

START_TEST(a_printed_number_is_judged_with_wall_time_beside_it)
{
    assert_exits(0,
                 "abbench compare 'echo rate 1; echo rate 1,000.00.' 'echo rate 1300.00 >&2' --json"
                 " --extract 'rate ([\\d,.]+)' --unit MB/s --better higher --min-speedup 1.25");
    json_t *run = at(last.json, "runs.0");
    ck_assert_str_eq(text_at(run, "verdict"), "faster");
    ck_assert_str_eq(text_at(run, "unit"), "MB/s");
    ck_assert(json_is_true(at(run, "self_reported")));
    assert_near(number_at(run, "speedup.estimate"), 1.3, 1e-12);
    ck_assert_double_eq(number_at(run, "pairs"), 24);
    ck_assert_str_eq(text_at(last.json, "runs.1.metric"), "time");

    assert_exits(0, "abbench compare 'echo took 1.900s' 'echo took 950.0ms' --pairs 14 --unit s"
                    " --extract 'took ([\\d.]+)(?<unit>\\w+)'");
    assert_has(last.out, "B is 2.000x as fast as A");
    assert_has(last.out, "reported (self-reported)");
}
END_TEST

START_TEST(two_printed_decimals_leave_a_fine_gate_undecided)
{
    assert_exits(3, "abbench compare 'printf %%.2f 0.046' 'printf %%.2f 0.053' --extract '.+'"
                    " --max-regression 2");
    assert_has(last.out, "too few digits");
    assert_exits(1,
                 "abbench compare 'echo 46' 'echo 47' --extract '.+' --exact --max-regression 2");
    assert_has(last.out, "exact counts");
}
END_TEST

START_TEST(an_arm_that_is_slow_one_run_in_ten_does_not_pass)
{
    write_file("b.sh",
               "echo >> calls; [ $(($(wc -l < calls) % 10)) = 0 ] && echo 2.000 || echo 1.000");
    assert_exits(
        3, "abbench compare 'echo 1.000' 'sh b.sh' --extract .+ --max-regression 2 --pairs 100");
    assert_has(last.out, "totals 0.9091x");
}
END_TEST

START_TEST(a_cold_first_run_in_each_block_is_no_change)
{
    write_file("a.sh",
               "echo >> calls; [ $(($(wc -l < calls) % 4)) = 1 ] && echo 1.100 || echo 1.000");
    assert_exits(
        0,
        "abbench compare 'sh a.sh' 'sh a.sh' --extract .+ --warmup 0 --pairs 32 --seed 1 --json");
    ck_assert_str_eq(text_at(last.json, "runs.0.verdict"), "inconclusive");
}
END_TEST

START_TEST(each_arm_gets_its_environment_its_steps_and_the_pairs_seed)
{
    assert_exits(0, COMPARE
                 "'echo \"run $X $Y\" >> log; echo $ABBENCH_SEED >> a' "
                 "'echo \"run $X $Y\" >> log; echo $ABBENCH_SEED >> b' --env X=1 --env 'Y=$(no) ;' "
                 "--b-env X=2 --setup 'echo setup $X >> log' --a-prepare 'echo prepare >> log'");
    ck_assert_str_eq(text_at(last.json, "runs.0.b.env.X"), "2");
    ck_assert_double_gt(number_at(last.json, "runs.0.b.setup_ns"), 0);
    assert_exits(
        0,
        "cmp a b && sort -u a | wc -l && head -5 log && grep -c setup log && grep -c prepare log");
    ck_assert_str_eq(last.out,
                     "3\nsetup 1\nprepare\nrun 1 $(no) ;\nsetup 2\nrun 2 $(no) ;\n2\n3\n");
}
END_TEST

START_TEST(both_arms_or_neither_go_through_a_shell)
{
    write_file("parent", "#!/bin/sh\ncat /proc/$PPID/comm >> parents\n");
    write_file("bare", "echo a script without its first line\n");
    assert_exits(0, "chmod +x parent bare; " COMPARE
                    "./parent './bare x' >/dev/null && ! grep -x sh parents");
    assert_exits(0, COMPARE "'cd /' 'exit 0'");
    assert_exits(0, COMPARE "'X=1 printenv X' 'echo 1' --same-output");
}
END_TEST

#define ESCAPER                                                                                    \
    "setsid sh -c \"echo \\$\\$ >> pids; exec sleep 100\" & until [ -s pids ]; do sleep 0.01; "    \
    "done"
#define NONE_IS_ALIVE                                                                              \
    "[ -s pids ] && for pid in $(cat pids); do [ ! -e /proc/$pid ] || exit 1; done"

START_TEST(a_timeout_or_an_exit_ends_the_whole_tree)
{
    assert_exits(1, COMPARE "true 'trap \"\" TERM; (" ESCAPER "); sleep 100' --timeout 1s");
    assert_exits(0, NONE_IS_ALIVE "; rm pids");
    assert_exits(0, COMPARE "true '" ESCAPER "'");
    assert_exits(0, NONE_IS_ALIVE);
}
END_TEST

START_TEST(the_tree_ends_when_abbench_does)
{
    int signal = _i ? SIGKILL : SIGINT;
    pid_t process = sh_start("abbench compare true '" ESCAPER "; sleep 100'");
    sh_until("[ -s pids ]");
    kill(process, signal);
    ck_assert_int_eq(sh_wait(process), 128 + signal);
    sh_until(NONE_IS_ALIVE);
    assert_exits(0, "abbench list | grep interrupted");
}
END_TEST

START_TEST(endless_output_takes_bounded_memory)
{
    assert_exits(1, COMPARE "true 'cat /dev/zero >&2 & yes a long enough line' --timeout 2s "
                            "--same-output --fail-on never --warmup 0");
    ck_assert_str_eq(text_at(last.json, "runs.0.reasons.0.code"), "timeout");
    ck_assert_uint_lt(strlen(text_at(last.json, "runs.0.reasons.0.message")), 2500);
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    ck_assert_int_lt(usage.ru_maxrss, 200 << 10);
}
END_TEST

START_TEST(output_beyond_the_buffer_is_still_read_and_compared)
{
    write_file("big", "echo $1; yes \"$(printf %999s x)\" | head -n 70000; echo $2");
    assert_exits(
        0, COMPARE
        "'sh big 5 end' 'sh big 5 end' --same-output --extract '^5' --expect '^end' --warmup 0");
    assert_exits(1, COMPARE "'sh big 5 end' 'sh big 6 end' --same-output");
    assert_exits(1, COMPARE "'sh big 5 end' 'sh big 5 END' --same-output");
    assert_exits(1, COMPARE "true 'sh big 5 ERROR' --check '! grep ERROR'");
    ck_assert_str_eq(text_at(last.json, "runs.0.reasons.0.code"), "limit");
}
END_TEST

START_TEST(a_log_stays_text_in_markdown_and_on_the_terminal)
{
    write_file("log", "```\n@team <img src=x>\033]0;title\a\xff\n");
    assert_exits(1, "abbench compare true 'cat log; false' --name '|@team' --markdown report.md");
    assert_lacks(last.out, "\033");
    assert_exits(0, "cat report.md");
    assert_has(last.out, "| \\|@&#8288;team | invalid |");
    assert_has(last.out, "````text\n```\n@team <img src=x>");
}
END_TEST

START_TEST(measuring_processes_take_turns)
{
    pid_t first =
        sh_start("abbench compare true 'touch started; until [ -e go ]; do sleep 0.01; done; "
                 "echo first >> order' --pairs 2");
    sh_until("[ -e started ]");
    pid_t second =
        sh_start("sh -c 'exec abbench compare true \"echo second >> order\" --pairs 2 2>waiting'");
    sh_until(phrase_of("grep 'waiting for process %d' waiting", first).text);
    assert_exits(0, "touch go");
    ck_assert(sh_wait(first) == 0 && sh_wait(second) == 0);
    assert_exits(0, "uniq order");
    ck_assert_str_eq(last.out, "first\nsecond\n");
}
END_TEST

START_TEST(one_started_by_the_other_does_not_wait)
{
    assert_exits(0, COMPARE "'abbench compare true true --pairs 2' "
                            "'env -u ABBENCH_MEASURING abbench compare true true --pairs 2'");
}
END_TEST

void add_cli_compare_tests(Suite *suite)
{
    ADD_TABLE_TEST(suite, "invalid", invalid, a_bad_execution_makes_the_run_invalid);
    ADD_TESTS(suite, "measuring", wall_time_cpu_time_and_memory_are_the_commands_own,
              a_printed_number_is_judged_with_wall_time_beside_it,
              each_arm_gets_its_environment_its_steps_and_the_pairs_seed,
              both_arms_or_neither_go_through_a_shell, a_timeout_or_an_exit_ends_the_whole_tree,
              a_log_stays_text_in_markdown_and_on_the_terminal);
    ADD_TESTS(suite, "traps", two_printed_decimals_leave_a_fine_gate_undecided,
              an_arm_that_is_slow_one_run_in_ten_does_not_pass,
              a_cold_first_run_in_each_block_is_no_change);
    ADD_LOOP_TESTS_UNLESS(NULL, suite, "signals", 0, 2, the_tree_ends_when_abbench_does);
    ADD_TESTS_UNLESS(sanitized(), suite, "floods", endless_output_takes_bounded_memory,
                     output_beyond_the_buffer_is_still_read_and_compared);
    ADD_TESTS(suite, "turns", measuring_processes_take_turns,
              one_started_by_the_other_does_not_wait);
}
