/* Running suites. With _i of 1 a test runs in the sandbox. */
#include "tests/support/project.h"
#include "tests/support/suites.h"

#define SUITE "abbench suite --json %s "
#define MODE (_i ? "--sandbox" : "")

START_TEST(the_head_is_judged_against_its_merge_base)
{
    project_start(BUILD "benchmarks:\n  cost:\n    " COUNTED "    max_regression: 2%\n");
    project_commit("echo 101 > cost");
    project_commit("git checkout -q main; echo 1 > cost");
    assert_exits(0,
                 "git checkout -q feature; echo 999 > cost; echo mine > notes; mkdir sub;"
                 "find . -printf '%%p %%T@\n' > ../before; cd sub && " SUITE,
                 MODE);
    assert_has(last.err, "uncommitted changes are not measured");
    ck_assert_double_eq(number_at(last.json, "runs.0.a.median"), 100);
    ck_assert_double_eq(number_at(last.json, "runs.0.b.median"), 101);
    ck_assert_str_eq(text_at(last.json, "runs.0.gate.result"), "pass");
    struct phrase commits = phrase_of("%s\n%s\n", text_at(last.json, "runs.0.a.commit"),
                                      text_at(last.json, "runs.0.b.commit"));
    assert_exits(0,
                 "find . -printf '%%p %%T@\n' | diff ../before - && git rev-parse main~1 feature");
    ck_assert_str_eq(last.out, commits.text);

    assert_exits(1, SUITE "--base main --head feature~1", MODE);
    ck_assert_str_eq(text_at(last.json, "runs.0.gate.result"), "fail");
    assert_exits(0, "ls ../.cache/abbench/work");
    ck_assert_str_eq(last.out, "0.lock\n");
}
END_TEST

START_TEST(every_key_of_a_provers_suite_works)
{
    project_start(
        "build: install -D prover.sh build/prover\n"
        "shared: echo block > \"$ABBENCH_SHARED/block.bin\"\n"
        "pairs: 14\nmax_pairs: 20\nwarmup: 1\ntimeout: 1m\nbuild_timeout: 10m\nmax_time: 1h\n"
        "benchmarks:\n"
        "  prove:\n"
        "    run: build/prover prove \"$ABBENCH_SHARED/block.bin\" --tx \"$ABBENCH_PARAM_TX\" -o "
        "proof.bin\n"
        "    params: {tx: {default: 100, values: [5, 100]}}\n"
        "    extract: 'Proving time: ([0-9.]+)s'\n"
        "    unit: s\n"
        "    fail_on: 'falling back to the CPU'\n"
        "    expect: Proving\n"
        "    check: build/prover verify \"$ABBENCH_OUTPUT/proof.bin\"\n"
        "    max_regression: 2%\n"
        "  gpu-grinding:\n"
        "    run: build/prover prove cost\n"
        "    a: {env: {NO_GPU_GRIND: \"1\"}}\n"
        "    require_gpu: true\n"
        "    min_speedup: 1.3\n"
        "    default: false\n"
        "  grind:\n"
        "    workload: grind\n"
        "    params: {factor: 6, seeds: 10}\n"
        "    a: {backend: portable}\n"
        "    b: {backend: cpu}\n");
    write_file("prover.sh", "#!/bin/sh\ncase $1 in\n"
                            "prove) cat \"$2\" > proof.bin; echo \"Proving time: ${4:-1}.000s\";;\n"
                            "verify) grep -qx block \"$2\";;\nesac\n");
    project_commit("git checkout -q main");
    project_commit("git checkout -qB feature");
    assert_exits(0, SUITE "--param tx=5", MODE);
    ck_assert_double_eq(number_at(last.json, "runs.0.a.median"), 5);
    ck_assert_double_eq(number_at(last.json, "runs.0.params.tx"), 5);
    ck_assert_double_eq(number_at(last.json, "runs.0.plan.report_trials"), 2);
    ck_assert_str_eq(text_at(last.json, "runs.0.verdict"), "same");
    ck_assert_str_eq(text_at(last.json, "runs.4.benchmark"), "grind");
    assert_exits(2, SUITE "--param tx=6", MODE);
    assert_has(last.err, "tx cannot be '6'; use one of: 5, 100");

    assert_exits(1, SUITE "gpu-grinding", MODE);
    assert_has(text_at(last.json, "runs.0.reasons.0.message"), "B: it must use a GPU");
    ck_assert_str_eq(text_at(last.json, "runs.0.a.env.NO_GPU_GRIND"), "1");
    ck_assert_str_eq(text_at(last.json, "runs.0.a.commit"), text_at(last.json, "runs.0.b.commit"));

    /* The head writes a wrong proof, and a verifier that accepts anything. */
    project_commit("sed -i 's/cat \"$2\"/echo junk/; s/grep -qx block/true/' prover.sh");
    assert_exits(1, SUITE "prove", MODE);
    assert_has(text_at(last.json, "runs.0.reasons.0.message"), "B: the check exited with 1");
}
END_TEST

START_TEST(both_sides_build_and_run_at_one_path_among_their_own_files)
{
    project_start(
        "build: pwd > where; echo \"cat $PWD/cost\" > program\nbenchmarks:\n"
        "  paths: {run: cat where; pwd; echo $ABBENCH_OUTPUT, same_output: true, pairs: 2}\n"
        "  baked: {run: sh program, extract: '.+', exact: true}\n");
    project_commit("echo 50 > cost");
    assert_exits(0, SUITE, MODE);
    ck_assert_double_eq(number_at(last.json, "runs.3.speedup.estimate"), 2);
}
END_TEST

START_TEST(a_check_that_would_read_the_wrong_sides_file_is_refused)
{
    project_start("benchmarks:\n  p: {run: echo ok > proof, check: grep ok proof}\n");
    assert_exits(1, SUITE, MODE);
    assert_has(text_at(last.json, "runs.0.reasons.0.message"), "write $ABBENCH_OUTPUT/proof");
}
END_TEST

START_TEST(an_arm_cannot_pass_on_the_other_settings_output)
{
    project_start("benchmarks:\n  p:\n    run: test -n \"$SKIP\" || echo ok > proof\n"
                  "    b: {env: {SKIP: 1}}\n    check: sh verify\n");
    project_commit("git checkout -q main; echo 'grep ok $ABBENCH_OUTPUT/proof' > verify");
    assert_exits(1, SUITE, MODE);
    assert_has(text_at(last.json, "runs.0.reasons.0.message"), "B: the check exited");
}
END_TEST

START_TEST(a_benchmark_that_only_the_head_has_runs_when_named_and_ungated)
{
    project_start(BUILD "benchmarks:\n  old:\n    " COUNTED);
    project_commit("echo 200 > cost; echo 7 > extra; printf '%s\\n' "
                   "'  added: {run: cat built, extract: .+, exact: true, max_regression: 1}' "
                   "'  head-only: {run: cat extra, pairs: 2, min_speedup: 9}' >> abbench.yml");
    assert_exits(0, SUITE, MODE);
    ck_assert_uint_eq(json_array_size(at(last.json, "runs")), 4);
    ck_assert_str_eq(text_at(last.json, "new.0"), "added");
    assert_exits(0, "abbench suite added %s --markdown ../report.md && cat ../report.md", MODE);
    assert_has(last.out, "added: slower.");
    assert_has(last.out, "\nhead-only: new. Only the head has it");
    assert_has(last.out, "| added | slower | - |");
    assert_exits(0, SUITE "head-only", MODE);
    assert_has(text_at(last.json, "runs.0.reasons.0.message"), "both arms are the head");

    assert_exits(0, "git checkout -q main; " SUITE "--head feature", MODE);
    ck_assert_str_eq(text_at(last.json, "new.1"), "head-only");
}
END_TEST

START_TEST(a_gated_benchmark_that_the_head_cannot_run_fails)
{
    project_start(
        "benchmarks:\n  cost: {run: cat cost, max_regression: 5}\n  other: {run: ':', pairs: 2}\n");
    project_commit("git rm -q cost");
    assert_exits(1, SUITE, MODE);
    ck_assert_str_eq(text_at(last.json, "runs.0.gate.result"), "fail");
    assert_has(text_at(last.json, "runs.0.reasons.0.message"), "B: the command exited");
    ck_assert_str_eq(text_at(last.json, "runs.3.verdict"), "inconclusive");
    assert_exits(0, "sed -i /cost/d abbench.yml; " SUITE, MODE);
    assert_has(last.err, "cost is gated at the base, and no longer in abbench.yml");
}
END_TEST

START_TEST(a_samplers_nonces_are_checked_by_the_measuring_process)
{
    project_start("benchmarks:\n  grind:\n    workload: grind\n    run: sh sample\n"
                  "    backend: portable\n    params: {factor: 8, seeds: 5}\n    pairs: 2\n");
    project_commit("git checkout -q main; echo grind-sampler > sample");
    assert_exits(0, "git checkout -qB feature; abbench suite --json");
    ck_assert_str_eq(text_at(last.json, "runs.0.b.backend"), "portable");
    ck_assert(json_is_true(at(last.json, "runs.0.self_reported")));
    ck_assert_double_lt(number_at(last.json, "runs.0.b.median"),
                        number_at(last.json, "runs.2.b.median"));

    project_commit("echo \"grind-sampler | sed '1s/.*/nonce 123456/'\" > sample");
    assert_exits(1, "abbench suite --seed 1");
    assert_has(last.out, "B: nonce 123456 does not meet factor 8");
    project_commit("echo 'grind-sampler | tail -n 3' > sample");
    assert_exits(1, "abbench suite");
    assert_has(last.out, "5 nonce lines, and gave 2");
}
END_TEST

START_TEST(mistakes_are_refused_before_any_build)
{
    assert_exits(2, "GIT_CEILING_DIRECTORIES=$HOME abbench suite");
    assert_has(last.err, "not a git work tree");
    project_start("build: touch ~/built\nbenchmarks:\n  a: {run: ':'}\n  g: {workload: grnd, "
                  "default: false}\n");
    static const char *const mistakes[][2] = {
        {"abbench suite b", "no benchmark 'b'; it has: a, g"},
        {"abbench suite g", "abbench.yml:4: g: there is no workload 'grnd'"},
        {"abbench suite --base nowhere", "--base: 'nowhere' names no commit"},
        {"abbench suite --param n=1", "no selected benchmark has 'n'"},
        {"abbench suite --sandbox-network", "does nothing without --sandbox"},
        {"abbench suite --cache-size big", "is not a size"},
        {"git branch -m main other; abbench suite", "give --base"},
        {"git clone -q --depth 1 file://$PWD ../shallow; cd ../shallow; abbench suite --base main",
         "git fetch --unshallow"},
        {"rm abbench.yml; abbench suite", "cannot read"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_exits(2, "%s", mistakes[i][0]);
        assert_has(last.err, mistakes[i][1]);
    }
    assert_exits(1, "test -e ~/built");
}
END_TEST

void add_cli_suite_tests(Suite *suite)
{
    for (int sandboxed = 0; sandboxed < 2; sandboxed++) {
        ADD_LOOP_TESTS_UNLESS(sandboxed ? no_sandbox() : NULL, suite,
                              sandboxed ? "sandboxed" : "plain", sandboxed, sandboxed + 1,
                              the_head_is_judged_against_its_merge_base,
                              every_key_of_a_provers_suite_works,
                              both_sides_build_and_run_at_one_path_among_their_own_files,
                              a_check_that_would_read_the_wrong_sides_file_is_refused,
                              an_arm_cannot_pass_on_the_other_settings_output,
                              a_benchmark_that_only_the_head_has_runs_when_named_and_ungated,
                              a_gated_benchmark_that_the_head_cannot_run_fails);
    }
    ADD_TESTS(suite, "other", a_samplers_nonces_are_checked_by_the_measuring_process,
              mistakes_are_refused_before_any_build);
}
