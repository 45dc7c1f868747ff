#include "core/suite.h"
#include "core/random.h"
#include "tests/support/suites.h"

#define ONE "benchmarks:\n  x:\n    run: a\n"

static struct suite suite;

static int read_bytes(const char *bytes, size_t size)
{
    struct plan defaults = plan_defaults(1);
    suite_free(&suite);
    return suite_read(&suite, "abbench.yml", bytes, size, &defaults, &error);
}

static int read_text(const char *text)
{
    return read_bytes(text, strlen(text));
}

static const char *const mistakes[][2] = {
    {ONE "    max_regresion: 2%\n",
     "abbench.yml:4: unknown key 'max_regresion'; the nearest known key is 'max_regression'"},
    {"biuld: make\n" ONE, ":1: unknown key 'biuld'; the nearest known key is 'build'"},
    {ONE "    a: {evn: {X: 1}}\n", "nearest known key is 'env'"},
    {ONE "    params: {n: {defualt: 1}}\n", "nearest known key is 'default'"},
    {ONE "    params: {n: {values: [1]}}\n", ":4: n: it needs a `default`"},
    {ONE "    params: {n: {default: 2, values: [1]}}\n", "n cannot be '2'"},
    {ONE "    params: {n: 1, N: 2}\n", "differ in more than case"},
    {ONE "    params: {a-b: 1}\n", "a name has up to 64"},
    {ONE "    run: b\n", ":4: run: this key is given twice"},
    {ONE "    min_speedup: fast\n", ":4: min_speedup: 'fast' is not a ratio"},
    {ONE "    default: maybe\n", "neither true nor false"},
    {ONE "    check:\n", ":4: check: it is empty"},
    {ONE "    extract: [0-9]\n", "quote text that starts with ["},
    {ONE "    extract: 'a(b'\n", "is not a regular expression"},
    {ONE "    extract: \"(\\d+)\"\n", "in single quotes"},
    {ONE "    better: more\n", "not one of lower|higher"},
    {ONE "    unit: s\n", ":2: x: unit, better and exact describe a printed number"},
    {ONE "    backend: cpu\n", "is for a built-in `workload`"},
    {ONE "    env: {'A B': 1}\n", "is not NAME=VALUE"},
    {ONE "    pairs: 30\n    max_pairs: 10\n", "above max_pairs"},
    {ONE "    check: \"a\\0b\"\n", "NUL"},
    {ONE "---\nbuild: x\n", ":5: a second document"},
    {ONE "version: 2\n", "upgrade it"},
    {ONE "# caf\xe9\n", ":4: "},
    {"benchmarks:\n\tx: 1\n", "indent with spaces"},
    {"benchmarks:\n  x: {pairs: 2}\n", "nothing to time"},
    {"benchmarks:\n  x: {workload: grind, check: a}\n", "checks itself"},
    {"benchmarks:\n  - run: a\n", ":1: benchmarks: expected `key: value`"},
    {"benchmarks: {'x y': {run: a}}\n", "a name has"},
    {"benchmarks: &a {<<: *a}\n", "expected `key: value`"},
    {ONE "    unit:\xc2\xa0s\n    exact: yes\n", "no-break spaces"},
    {"just text", "expected `key: value`"},
    {"# nothing\n", "has no benchmarks"},
};

START_TEST(a_mistake_gets_its_line_and_its_fix)
{
    assert_fails(read_text(mistakes[_i][0]), mistakes[_i][1]);
}
END_TEST

START_TEST(limits_are_inherited_wherever_they_stand_and_anchors_merge)
{
    assert_ok(read_text(
        "benchmarks:\n"
        "  x: &x {run: a, env: {K: 1, L: 2}, b: {env: {L: 3}}, timeout: 5s, output: [p, q]}\n"
        "  y: {<<: *x, run: b, warmup: 0}\n"
        "warmup: 4\n"));
    const struct benchmark *x = &suite_find(&suite, "x")->benchmark;
    const struct benchmark *y = &suite_find(&suite, "y")->benchmark;
    ck_assert(x->plan.warmup == 4 && y->plan.warmup == 0 && y->plan.timeout == 5);
    ck_assert(y->against_itself && y->outputs.count == 2);
    struct arm_settings arm = benchmark_arm(y, SIDE_B);
    arm.env = benchmark_arm_env(y, SIDE_B);
    ck_assert_str_eq(arm.run, "b");
    ck_assert_str_eq(text_at(arm.env, "K"), "1");
    ck_assert_str_eq(text_at(arm.env, "L"), "3");
    json_decref(arm.env);
}
END_TEST

START_TEST(files_saved_on_windows_read_the_same)
{
    static const char text[] =
        "build: |\r\n  make\r\n  make x\r\nbenchmarks:\r\n  x:\r\n    run: a";
    char utf16[2 * sizeof text + 1] = "\xff\xfe";
    for (size_t i = 0; text[i]; i++) {
        utf16[2 + 2 * i] = text[i];
    }
    for (int variant = 0; variant < 2; variant++) {
        assert_ok(variant ? read_bytes(utf16, sizeof utf16 - 1)
                          : read_text(phrase_of("\xef\xbb\xbf%s", text).text));
        ck_assert_str_eq(suite.build, "make\nmake x\n");
        ck_assert_str_eq(suite.entries[0].benchmark.both.run, "a");
    }
}
END_TEST

START_TEST(files_made_to_exhaust_the_reader_are_refused)
{
    char *text = memset(allocate(SUITE_MAX_BYTES + 2, 1), '[', SUITE_MAX_BYTES);
    assert_fails(read_text(text), "32 levels");
    text[SUITE_MAX_BYTES] = '[';
    assert_fails(read_text(text), "over 256 KiB");
    char *end = stpcpy(text, "benchmarks:\n  m0: &m0 {run: a}\n");
    for (int i = 1; i < 30; i++) {
        end = stpcpy(
            end,
            phrase_of("  m%d: &m%d {<<: [*m%d, *m%d, *m%d]}\n", i, i, i - 1, i - 1, i - 1).text);
    }
    assert_fails(read_text(text), "expands to too many values");
    free(text);
}
END_TEST

START_TEST(damaged_files_are_read_or_refused_with_the_files_name)
{
    static const char whole[] =
        "build: make\nenv: {A: 1}\nbenchmarks:\n  x: &x\n    run: a\n"
        "    params: {n: {default: 1, values: [1, 2]}}\n    a: {env: {B: 2}}\n"
        "    extract: '(\\d+)'\n    output: [p]\n  y: {<<: *x, pairs: 4}\n";
    static const char signs[] = " \n:-[]{}&*,'\"#x1";
    uint64_t state = 1;
    for (int round = 0; round < 5000; round++) {
        char text[sizeof whole];
        memcpy(text, whole, sizeof whole);
        for (int edit = 0; edit <= round % 3; edit++) {
            text[random_next(&state) % strlen(whole)] = signs[random_next(&state) % strlen(signs)];
        }
        ck_assert(read_text(text) == 0 || strncmp(error.message, "abbench.yml", 11) == 0);
    }
}
END_TEST

void add_suite_file_tests(Suite *tests)
{
    ADD_TABLE_TEST(tests, "mistakes", mistakes, a_mistake_gets_its_line_and_its_fix);
    ADD_TESTS(tests, "reading", limits_are_inherited_wherever_they_stand_and_anchors_merge,
              files_saved_on_windows_read_the_same, files_made_to_exhaust_the_reader_are_refused,
              damaged_files_are_read_or_refused_with_the_files_name);
}
