/* What every test file shares. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "core/memory.h"
#include "core/phrases.h"

/* Check has an obsolete fail() of its own. */
#pragma push_macro("fail")
#undef fail
#include <check.h>
#pragma pop_macro("fail")

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Adds a case of tests. Each starts in an empty folder of its own, which is also its HOME. */
#define ADD_TESTS(suite, name, ...) ADD_TESTS_UNLESS(NULL, suite, name, __VA_ARGS__)

/* The same, but reports them as skipped if `obstacle` is a reason and not NULL. */
#define ADD_TESTS_UNLESS(obstacle, suite, name, ...)                                               \
    ADD_LOOP_TESTS_UNLESS(obstacle, suite, name, 0, 1, __VA_ARGS__)

/* Runs each with _i from `first` to before `end`. */
#define ADD_LOOP_TESTS_UNLESS(obstacle, suite, name, first, end, ...)                              \
    add_tests(suite, name, obstacle, first, end, (const TTest *const[]){__VA_ARGS__, NULL})
#define ADD_TABLE_TEST(suite, name, table, test)                                                   \
    ADD_LOOP_TESTS_UNLESS(NULL, suite, name, 0, (int)COUNT_OF(table), test)

void add_tests(Suite *suite, const char *name, const char *obstacle, int first, int end,
               const TTest *const *tests);

/* Why the GPU tests cannot run here, or NULL. */
const char *no_gpu(void);

/* Why a test that is slow, or that needs an ordinary binary, does not run in this build; or NULL.
 */
const char *sanitized(void);

/* The folder of the test program, which has abbench, the libraries and test-data/ too. */
const char *build_folder(void);
struct phrase data_path(const char *name);
json_t *load_data(const char *name);

/* The failure of the latest call given to assert_ok() or assert_fails(). */
extern struct error error;

#define assert_ok(call) ck_assert_msg((call) == 0, "%s: %.1500s", #call, error.message)
#define assert_fails(call, words)                                                                  \
    do {                                                                                           \
        ck_assert_int_eq(call, -1);                                                                \
        assert_has(error.message, words);                                                          \
    } while (0)

#define assert_has(text, words) assert_text(__FILE__, __LINE__, text, words, true)
#define assert_lacks(text, words) assert_text(__FILE__, __LINE__, text, words, false)
void assert_text(const char *file, int line, const char *text, const char *words, bool wanted);

#define assert_near(value, expected, relative)                                                     \
    ck_assert_msg(fabs((double)(value) - (expected)) <= fabs((relative) * (double)(expected)),     \
                  "%s is %.17g, not %.17g", #value, (double)(value), (double)(expected))

/* Follows a path such as "runs.0.verdict". The member must exist. */
json_t *at(json_t *json, const char *path);
const char *text_at(json_t *json, const char *path);
double number_at(json_t *json, const char *path);

#endif
