#include "tests/support/shell.h"
#include "tests/support/suites.h"

#define SEED "--seed 0000000000000000000000000000000000000000000000000000000000000000"

static const struct {
    const char *arguments, *words;
} mistakes[] = {
    {"rnu", "unknown command 'rnu'; start with one of: run,"},
    {"--frobnicate", "unknown option"},
    {"run --pair 4", "did you mean --pairs?"},
    {"run --min_speedup 4", "did you mean --min-speedup?"},
    {"run --pairs", "--pairs needs a value"},
    {"run --pairs 0", "--pairs: '0' is not a whole number from 1 to 2000"},
    {"run --pairs 30 --max-pairs 20", "above max_pairs"},
    {"run --min-speedup 0", "--min-speedup: '0' is not a ratio above 0"},
    {"run --tolerance 100", "stay below 100%"},
    {"run --max-time soon", "--max-time: 'soon' is not a time"},
    {"run --json=yes", "--json takes no value"},
    {"run sort", "there is no workload 'sort'; use one of: grind"},
    {"run grind extra", "unexpected argument 'extra'"},
    {"run --a gpu", "--a: 'gpu' is no back end here; use one of portable, cpu"},
    {"run --b auto", "--b: 'auto' is no back end here"},
    {"run --b cpu:1", "only cuda takes a device number"},
    {"run --b cuda:first", "abbench devices lists"},
    {"run --param factor", "not of the form KEY=VALUE"},
    {"run --param factor=65", "factor: '65' is not a whole number from 1 to 64"},
    {"run --param bits=8", "no parameter 'bits'; use one of: factor"},
    {"run --b cpu --markdown missing/report.md", "cannot write missing/report.md"},
    {"run --b cpu --markdown .", "Is a directory"},
    {"run --b cpu --db /dev/null/a.db", "--db"},
    {"run --b cpu --db .", "--db"},
    {"grind --factor 8", "--seed is missing"},
    {"grind " SEED, "--factor is missing"},
    {"grind --seed abcd --factor 8", "--seed: it has 4 hex digits; give 64"},
    {"grind " SEED " --factor 0", "--factor: '0' is not a whole number from 1 to 64"},
    {"grind " SEED " --factor 8 --verify -1", "--verify: '-1' is not a whole number"},
    {"compare true", "usage: abbench compare 'CMD A' 'CMD B'"},
    {"compare true ' '", "command B is empty"},
    {"compare true true --extract '('", "--extract: '(' is not a regular expression"},
    {"compare true true --unit s", "add extract"},
    {"compare true true --a-env X", "--a-env: 'X' is not NAME=VALUE"},
    {"compare true true --reference missing", "reference: cannot read missing"},
    {"compare true true --sandbox=docker", "--sandbox needs a value: --sandbox [bwrap|none]"},
    {"show", "an argument is missing; usage: abbench show RUN"},
    {"show abc", "abbench list shows the ids"},
    {"list --verdict quick", "use one of: faster, slower"},
    {"devices >/dev/full", "cannot write the result"},
};

START_TEST(a_mistake_exits_2_and_names_the_fix)
{
    assert_exits(2, "abbench %s", mistakes[_i].arguments);
    assert_has(last.err, mistakes[_i].words);
    ck_assert_str_eq(last.out, "");
}
END_TEST

START_TEST(every_command_has_help)
{
    assert_exits(0, "abbench --version");
    assert_has(last.out, "abbench 0.");
    assert_exits(0, "for name in $(abbench | awk '/^  [a-z]/ { print $1 }'); do"
                    "  abbench $name --help || exit; done");
    assert_has(last.out, "Usage: abbench devices");
    assert_exits(0, "abbench help run");
    assert_has(last.out, "--max-regression PCT");
    assert_has(last.out, "factor");
}
END_TEST

void add_cli_usage_tests(Suite *suite)
{
    ADD_TABLE_TEST(suite, "mistakes", mistakes, a_mistake_exits_2_and_names_the_fix);
    ADD_TESTS(suite, "help", every_command_has_help);
}
