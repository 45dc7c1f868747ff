/*
 * Databases that released versions wrote. Beside each is what `show --json` printed for its runs
 * then. Neither file may ever change; a new format adds a pair.
 */
#include "schema/migrations.h"
#include "tests/support/shell.h"
#include "tests/support/suites.h"

/* Later versions may add members, but must keep every one. */
static void assert_still_has(json_t *now, json_t *then, const char *path)
{
    const char *key = NULL;
    json_t *member = NULL;
    ck_assert_msg(now, "%s is gone", path);
    if (json_is_object(then)) {
        json_object_foreach (then, key, member) {
            assert_still_has(json_object_get(now, key), member, phrase_of("%s.%s", path, key).text);
        }
    } else if (json_is_array(then)) {
        ck_assert_msg(json_array_size(now) == json_array_size(then), "%s changed length", path);
        for (size_t i = 0; i < json_array_size(then); i++) {
            assert_still_has(json_array_get(now, i), json_array_get(then, i), path);
        }
    } else if (json_is_real(then)) {
        double expected = json_real_value(then);
        ck_assert_msg(fabs(json_number_value(now) - expected) <= 1e-9 * fabs(expected),
                      "%s changed", path);
    } else {
        ck_assert_msg(json_equal(now, then), "%s changed", path);
    }
}

START_TEST(every_released_format_opens_whole)
{
    json_t *expected = load_data(phrase_of("database-%d.json", _i).text);
    size_t count = json_array_size(at(expected, "runs"));
    ck_assert_uint_gt(count, 0);
    assert_exits(0, "cat '%s' > old.db", data_path(phrase_of("database-%d.db", _i).text).text);
    assert_exits(0, "abbench list --db old.db --all-metrics --json");
    ck_assert_uint_eq(json_array_size(at(last.json, "runs")), count);
    for (size_t i = 0; i < count; i++) {
        json_t *run = json_array_get(at(expected, "runs"), i);
        assert_exits(0, "abbench show --db old.db %s", text_at(run, "id"));
        assert_exits(0, "abbench show --db old.db %s --json", text_at(run, "id"));
        assert_still_has(at(last.json, "runs.0"), run, "run");
    }
    assert_exits(0, "abbench run --db old.db --pairs 2 --b cpu --param factor=4");
    json_decref(expected);
}
END_TEST

void add_fixture_tests(Suite *suite)
{
    ADD_LOOP_TESTS_UNLESS(NULL, suite, "formats", 1, schema_version + 1,
                          every_released_format_opens_whole);
}
