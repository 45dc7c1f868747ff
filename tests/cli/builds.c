/* Checkouts, builds and their cache. With _i of 1 a test runs in the sandbox. */
#include "tests/support/project.h"
#include "tests/support/suites.h"

#define SUITE "abbench suite --json %s "
#define MODE (_i ? "--sandbox" : "")
#define COST "benchmarks:\n  cost:\n    " COUNTED

static void assert_cached(bool base, bool head)
{
    ck_assert_msg(json_is_true(at(last.json, "runs.0.a.build_cached")) == base &&
                      json_is_true(at(last.json, "runs.0.b.build_cached")) == head,
                  "%s", last.err);
}

static void assert_costs(double base, double head)
{
    ck_assert_double_eq(number_at(last.json, "runs.0.a.median"), base);
    ck_assert_double_eq(number_at(last.json, "runs.0.b.median"), head);
}

START_TEST(builds_are_cached_by_commit_recipe_and_toolchain)
{
    project_start(BUILD "toolchain: printenv SDK || true\n" COST);
    project_commit("echo 90 > cost");
    const char *mode = _i ? "--sandbox --sandbox-env SDK --sandbox-env CFLAGS" : "";
    assert_exits(0, SUITE, mode);
    assert_cached(false, false);
    assert_exits(0, SUITE, mode);
    assert_cached(true, true);
    assert_costs(100, 90);
    project_commit("echo 80 > cost");
    assert_exits(0, SUITE, mode);
    assert_cached(true, false);
    assert_costs(100, 80);
    static const char *const changes[] = {"export SDK=2;", "export CFLAGS=-O0;",
                                          "echo 'env: {X: 1}' >> abbench.yml;",
                                          "sed -i 's/cp cost/cp -f cost/' abbench.yml;"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        assert_exits(0, "%s" SUITE, changes[i], mode);
        assert_cached(false, false);
    }
    assert_exits(0, SUITE "--rebuild", mode);
    assert_cached(false, false);
}
END_TEST

START_TEST(the_head_rebuilds_only_what_changed)
{
    project_start("build: make -s built\nbenchmarks:\n"
                  "  log: {run: 'test ! -e gone && cat log || echo base', pairs: 2, expect: "
                  "'base|^one two two $'}\n");
    write_file("Makefile",
               "built: one.o two.o\n\ttouch $@\n%.o: %\n\tprintf '$< ' >> log; cp $< $@\n");
    project_commit("git checkout -q main; echo 1 > one; echo 2 > two; touch gone");
    project_commit("git checkout -qB feature; echo 3 > two; rm gone");
    assert_exits(0, "unset MAKEFLAGS;" SUITE, MODE);
    assert_exits(1, "unset MAKEFLAGS; echo 'incremental: false' >> abbench.yml;" SUITE, MODE);
    assert_has(text_at(last.json, "runs.0.reasons.0.message"), "ends:\none two ");
}
END_TEST

START_TEST(nothing_of_a_head_reaches_a_base)
{
    project_start("build: sh make\n" COST);
    project_commit("git checkout -q main; echo 'cat cost > built' > make");
    project_commit("git checkout -qB feature; echo 'echo 1 >> built; echo 1 > cost' > make");
    for (int again = 0; again < 2; again++) {
        assert_exits(0, SUITE, MODE);
        assert_costs(100, 1);
    }
    project_commit(":");
    assert_exits(0, SUITE "--base HEAD~1", MODE);
    assert_cached(false, false);
}
END_TEST

START_TEST(the_cache_keeps_to_its_size)
{
    project_start("build: cp cost built; head -c 2000000 /dev/urandom > big\n" COST);
    for (int round = 0; round < 3; round++) {
        project_commit("echo 1 >> cost");
        assert_exits(0, SUITE "--cache-size 5M", MODE);
        assert_cached(round > 0, false);
    }
    assert_exits(0, "ls ../.cache/abbench/builds | wc -l");
    ck_assert_str_eq(last.out, "2\n");
    assert_exits(0, SUITE "--cache-size 1M --rebuild", MODE);
    assert_has(last.err, "raise --cache-size");
    assert_exits(0, "ls ../.cache/abbench/builds");
    ck_assert_str_eq(last.out, "");
}
END_TEST

START_TEST(a_failed_build_names_its_side)
{
    project_start("build: 'test ! -e slow || sleep 100; cp cost built'\nbuild_timeout: 2s\n" COST);
    project_commit("rm cost");
    assert_exits(1, SUITE, MODE);
    ck_assert_str_eq(text_at(last.json, "runs.0.reasons.0.code"), "build_failed");
    assert_has(text_at(last.json, "runs.0.reasons.0.message"), "the head (");
    assert_has(text_at(last.json, "runs.0.reasons.0.message"),
               "failed to build: the build exited with 1. Its output ends:\ncp:");
    assert_exits(1, SUITE "--base feature --head main --show-build", MODE);
    assert_has(text_at(last.json, "runs.0.reasons.0.message"), "the base (");
    assert_has(last.err, "\ncp:");
    project_commit("touch slow");
    assert_exits(1, SUITE, MODE);
    assert_has(text_at(last.json, "runs.0.reasons.0.message"), "timeout of 2 s");
}
END_TEST

static void start_with_nested_submodules(void)
{
    project_start("build: cat lib/inner/cost > built\n" COST);
    project_commit("git init -q ../inner; cd ../inner; echo 10 > cost");
    project_commit("git init -q ../lib; cd ../lib; git submodule -q add ../inner");
    project_commit(
        "git checkout -q main; git submodule -q add ../lib; git submodule -q add ../inner old");
    project_commit("cd ../inner; echo 5 > cost");
    project_commit("cd ../lib; git -C inner pull -q");
    project_commit(
        "git checkout -qB feature; git -C lib pull -q; git -C lib submodule -q update --init");
}

START_TEST(submodules_are_checked_out_for_each_side)
{
    start_with_nested_submodules();
    assert_exits(0,
                 "git clone -q . ../fresh; cd ../fresh; git branch -q main origin/main;" SUITE
                 "--base main",
                 MODE);
    assert_costs(10, 5);
    project_commit("git rm -q old; sed -i 's/^build: /&test ! -e old -o $(cat lib\\/inner\\/cost) "
                   "= 10 \\&\\& /' abbench.yml");
    assert_exits(0, "rm -rf ../lib ../inner ../.cache;" SUITE, MODE);
    assert_costs(10, 5);
}
END_TEST

START_TEST(unmerged_code_cannot_have_its_own_submodule_urls_fetched)
{
    start_with_nested_submodules();
    project_commit("git init -q ../private; cd ../private; touch secret");
    project_commit("git submodule -q add ../private");
    assert_exits(
        1, "git clone -q . ../fresh; cd ../fresh; abbench suite --sandbox --base origin/main");
    assert_has(last.out, "changes .gitmodules gets nothing fetched");
}
END_TEST

START_TEST(lfs_pointers_are_mentioned_also_for_a_cached_build)
{
    project_start(BUILD COST);
    write_file("data/block.bin",
               "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
    project_commit("echo '*.bin filter=lfs -text' > .gitattributes");
    for (int again = 0; again < 2; again++) {
        assert_exits(0, SUITE, MODE);
        assert_has(last.err, "1 Git LFS file left as a pointer, such as data/block.bin");
        ck_assert_str_eq(text_at(last.json, "runs.0.reasons.0.code"), "lfs_pointers");
    }
}
END_TEST

START_TEST(a_checkout_has_modes_links_and_its_commit)
{
    project_start("build: git rev-parse HEAD > commit; git diff --quiet HEAD\nbenchmarks:\n"
                  "  a: {run: 'test -L link && ./tool && cat commit || echo base', pairs: 2, "
                  "expect: \"base|^[0-9a-f]{40}$\"}\n");
    project_commit(
        "echo 'exit 0' > tool; chmod +x tool; ln -s tool link; rm cost; mkdir cost; touch cost/x");
    assert_exits(0, "git worktree add -q ../linked -b linked; cd ../linked; abbench suite");
    assert_exits(1,
                 "sed -i 's/base|/never|/' abbench.yml; abbench suite --base HEAD~1 --head HEAD~1");
    assert_exits(0, "abbench suite --base HEAD");
}
END_TEST

void add_cli_builds_tests(Suite *suite)
{
    for (int sandboxed = 0; sandboxed < 2; sandboxed++) {
        ADD_LOOP_TESTS_UNLESS(sandboxed ? no_sandbox() : NULL, suite,
                              sandboxed ? "sandboxed" : "plain", sandboxed, sandboxed + 1,
                              builds_are_cached_by_commit_recipe_and_toolchain,
                              the_head_rebuilds_only_what_changed, nothing_of_a_head_reaches_a_base,
                              the_cache_keeps_to_its_size, a_failed_build_names_its_side,
                              submodules_are_checked_out_for_each_side,
                              lfs_pointers_are_mentioned_also_for_a_cached_build);
    }
    ADD_TESTS(suite, "checkout", a_checkout_has_modes_links_and_its_commit);
    ADD_TESTS_UNLESS(no_sandbox(), suite, "untrusted",
                     unmerged_code_cannot_have_its_own_submodule_urls_fetched);
}
