#include "tests/support/shell.h"
#include "tests/support/suites.h"

#define GRIND                                                                                      \
    "abbench grind --seed 5f95a7d242e4ea751ed82afbbbc35bf067e98a435a55b3b638626af601471c2b"

START_TEST(it_prints_the_smallest_nonce_or_checks_one)
{
    assert_exits(0, GRIND " --factor 16");
    ck_assert_str_eq(last.out, "79413\n");
    ck_assert_str_eq(last.err, "");
    assert_exits(0, GRIND " --factor=16 --backend portable --json");
    ck_assert_str_eq(text_at(last.json, "nonce"), "79413");
    ck_assert_str_eq(text_at(last.json, "backend"), "portable");
    assert_exits(0, GRIND " --factor 16 --verify 79413");
    ck_assert_str_eq(last.out, "valid\n");
    assert_exits(1, GRIND " --factor 16 --verify 79412");
    ck_assert_str_eq(last.out, "invalid\n");
    assert_exits(1, GRIND " --factor 60 --start 18446744073709551615");
    assert_has(last.err, "no nonce from");
}
END_TEST

START_TEST(devices_lists_what_works_and_why_the_rest_does_not)
{
    assert_exits(0, "GRIND_NO_GPU=1 abbench devices --json");
    ck_assert_str_eq(text_at(last.json, "devices.0.id"), "portable");
    ck_assert_double_ge(number_at(last.json, "devices.1.threads"), 1);
    ck_assert_str_ne(text_at(last.json, "unavailable.cuda"), "");
    assert_exits(0, "GRIND_NO_GPU=1 abbench devices");
    assert_has(last.out, "cuda      none: ");
}
END_TEST

START_TEST(the_gpu_is_used_unless_it_is_hidden)
{
    assert_exits(0, GRIND " --factor 22 --json");
    ck_assert_str_eq(text_at(last.json, "backend"), "cuda");
    struct phrase nonce = phrase_of("%s", text_at(last.json, "nonce"));
    assert_exits(0, "GRIND_NO_GPU=1 " GRIND " --factor 22 --json");
    ck_assert_str_eq(text_at(last.json, "backend"), "cpu");
    ck_assert_str_eq(text_at(last.json, "nonce"), nonce.text);
    assert_exits(0, "abbench devices");
    assert_has(last.out, "cuda:0 ");
}
END_TEST

void add_cli_grind_tests(Suite *suite)
{
    ADD_TESTS(suite, "cpu", it_prints_the_smallest_nonce_or_checks_one,
              devices_lists_what_works_and_why_the_rest_does_not);
    ADD_TESTS_UNLESS(no_gpu(), suite, "cuda", the_gpu_is_used_unless_it_is_hidden);
}
