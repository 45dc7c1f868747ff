/* Each X(name) is a file's add_name_tests(), and the CK_RUN_SUITE value that picks it. */
#ifndef TESTS_SUPPORT_SUITES_H
#define TESTS_SUPPORT_SUITES_H

#include "tests/support/test.h"

/* clang-format off */
#define TEST_SUITES(X)                                                                  \
    X(search) X(fallback) X(interface) X(cores)                                         \
    X(parse) X(text) X(statistics) X(plan) X(verdict) X(suite_file) X(floats)           \
    X(store) X(fixture) X(loop) X(replay) X(workload)                                   \
    X(cli_run) X(cli_grind) X(cli_usage) X(cli_interrupt) X(cli_compare)                \
    X(cli_correctness) X(cli_suite) X(cli_builds) X(cli_sandbox) X(cli_watch)
/* clang-format on */

#define DECLARE_SUITE(name) void add_##name##_tests(Suite *suite);
TEST_SUITES(DECLARE_SUITE)

#endif
