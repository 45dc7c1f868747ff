#include "tests/support/shell.h"
#include "tests/support/suites.h"

#define SMALL "--param factor=8 --param seeds=20"
#define CPU_RUN "abbench run --a portable --b cpu " SMALL

START_TEST(without_a_gpu_it_says_so_and_compares_cpu_back_ends)
{
    assert_exits(0, "GRIND_NO_GPU=1 abbench run --pairs 16 --json " SMALL);
    assert_has(last.err, "no GPU");
    json_t *run = at(last.json, "runs.0");
    ck_assert_str_eq(text_at(run, "a.backend"), "portable");
    ck_assert_str_eq(text_at(run, "b.backend"), "cpu");
    ck_assert_str_eq(text_at(run, "state"), "done");
    ck_assert_str_eq(text_at(run, "metric"), "time");
    ck_assert_str_eq(text_at(run, "plan.stop_reason"), "pairs");
    ck_assert_str_eq(text_at(last.json, "runs.1.metric"), "hash_rate");
    ck_assert(json_is_null(at(run, "gate")) && json_is_string(at(run, "plan.seed")));
    ck_assert(number_at(run, "speedup.low") <= number_at(run, "speedup.high"));
    ck_assert_double_gt(number_at(run, "b.setup_ns"), 0);
    ck_assert_uint_eq(json_array_size(at(run, "samples")), 32);
    assert_exits(0, "test -s .local/state/abbench/abbench.db");
}
END_TEST

START_TEST(an_explicit_gpu_that_is_missing_is_an_error)
{
    assert_exits(2, "GRIND_NO_GPU=1 abbench run --b cuda");
    assert_has(last.err, "B cannot run on cuda: no CUDA device");
    ck_assert_str_eq(last.out, "");
    assert_exits(0, "abbench list");
    ck_assert_str_eq(last.out, "");
}
END_TEST

START_TEST(list_and_show_give_back_what_run_printed)
{
    assert_exits(0, "abbench list --json");
    ck_assert_uint_eq(json_array_size(at(last.json, "runs")), 0);
    assert_exits(0, "XDG_STATE_HOME=$PWD/state " CPU_RUN " --pairs 4 --json");
    json_t *printed = json_incref(at(last.json, "runs.0"));
    setenv("XDG_STATE_HOME", phrase_of("%s/state", getenv("HOME")).text, 1);
    assert_exits(0, "abbench show %.6s --json", text_at(printed, "id"));
    ck_assert(json_equal(at(last.json, "runs.0"), printed));

    assert_exits(0, CPU_RUN " --pairs 2 > report && abbench show $(awk '/Run /{print $2}' report)"
                            " | diff report - && cat report");
    assert_has(last.out, "grind: inconclusive.");
    assert_has(last.out, "H/s");
    assert_has(last.out, "Machine");
    assert_has(last.out, "A verdict needs 14 pairs or more");
    assert_exits(0, "abbench list --json");
    ck_assert_uint_eq(json_array_size(at(last.json, "runs")), 2);
    ck_assert_str_eq(text_at(last.json, "runs.1.id"), text_at(printed, "id"));
    ck_assert_ptr_null(json_object_get(at(last.json, "runs.1"), "samples"));
    assert_exits(0, "abbench list --limit 1 | wc -l");
    ck_assert_str_eq(last.out, "2\n");
    json_decref(printed);
}
END_TEST

/* The gates are far beyond any real ratio, so the host's speed cannot matter. */
START_TEST(the_gate_sets_the_exit_code)
{
    assert_exits(0, CPU_RUN " --pairs 16 --min-speedup 1e-9 --markdown report.md");
    assert_has(last.out, "gate: pass");
    assert_exits(0, "grep '^| grind | .* | pass (at least 1e-09x) |.* 16 |$' report.md");
    assert_exits(1, CPU_RUN " --pairs 16 --min-speedup 1e9 --json");
    ck_assert_str_eq(text_at(last.json, "runs.0.gate.result"), "fail");
    assert_exits(3, CPU_RUN " --pairs 4 --min-speedup 1e-9 --json");
    ck_assert_str_eq(text_at(last.json, "runs.0.gate.result"), "undecided");
}
END_TEST

START_TEST(a_search_that_outlasts_the_timeout_is_invalid)
{
    assert_exits(1, "abbench run --b cpu --param factor=60 --timeout 50ms --json");
    ck_assert_str_eq(text_at(last.json, "runs.0.verdict"), "invalid");
    ck_assert_str_eq(text_at(last.json, "runs.0.reasons.0.code"), "timeout");
    ck_assert(json_is_null(at(last.json, "runs.0.speedup")));
}
END_TEST

START_TEST(a_seed_repeats_the_order_and_the_work)
{
    json_t *outputs[2];
    for (int i = 0; i < 2; i++) {
        assert_exits(0, CPU_RUN " --pairs 12 --seed 7 --json --param batch=%d", 1 + 7 * i);
        outputs[i] = json_incref(last.json);
    }
    for (int sample = 0; sample < 24; sample++) {
        struct phrase time = phrase_of("runs.0.samples.%d.value", sample);
        struct phrase rate = phrase_of("runs.1.samples.%d.value", sample);
        struct phrase arm = phrase_of("runs.0.samples.%d.arm", sample);
        ck_assert_str_eq(text_at(outputs[0], arm.text), text_at(outputs[1], arm.text));
        assert_near(number_at(outputs[0], time.text) * number_at(outputs[0], rate.text),
                    number_at(outputs[1], time.text) * number_at(outputs[1], rate.text), 1e-9);
    }
    json_decref(outputs[0]);
    json_decref(outputs[1]);
}
END_TEST

START_TEST(only_a_terminal_gets_a_progress_bar)
{
    assert_exits(0, "TERM=xterm script -qec '" CPU_RUN " --pairs 4' /dev/null");
    assert_has(last.out, "\rgrind [####----------------] 2/10 runs, 0:0");
    assert_has(last.out, " left");
    assert_exits(0, CPU_RUN " --pairs 4");
    assert_lacks(last.err, "\r");
}
END_TEST

START_TEST(with_a_gpu_it_compares_cpu_with_cuda)
{
    assert_exits(0, "abbench run --pairs 4 --param seeds=4 --json");
    ck_assert_str_eq(text_at(last.json, "runs.0.a.backend"), "cpu");
    ck_assert_str_eq(text_at(last.json, "runs.0.b.backend"), "cuda");
    ck_assert(json_is_null(at(last.json, "runs.0.a.device")));
    ck_assert_double_gt(number_at(last.json, "runs.0.b.device.memory_bytes"), 1e9);
    assert_has(text_at(last.json, "runs.0.b.device.uuid"), "GPU-");
    assert_exits(2, "abbench run --b cuda:999");
    assert_has(last.err, "no CUDA device 999");
}
END_TEST

void add_cli_run_tests(Suite *suite)
{
    ADD_TESTS(suite, "cpu", without_a_gpu_it_says_so_and_compares_cpu_back_ends,
              an_explicit_gpu_that_is_missing_is_an_error, list_and_show_give_back_what_run_printed,
              the_gate_sets_the_exit_code, a_search_that_outlasts_the_timeout_is_invalid,
              a_seed_repeats_the_order_and_the_work);
    ADD_TESTS_UNLESS(no_program("script"), suite, "terminal", only_a_terminal_gets_a_progress_bar);
    ADD_TESTS_UNLESS(no_gpu(), suite, "cuda", with_a_gpu_it_compares_cpu_with_cuda);
}
