/* What programs that link libgrind rely on. */
#include "kernels/grind/grind.h"
#include "tests/support/shell.h"
#include "tests/support/suites.h"

#include <stddef.h>

static const uint8_t zero_seed[GRIND_KECCAK_SEED_BYTES];

START_TEST(bad_arguments_are_refused_with_their_cause)
{
    grind_context *context = NULL;
    uint64_t nonce = 0;
    grind_options options = {0};
    ck_assert_int_eq(grind_create(&context, &options), GRIND_ERROR_ARGUMENT);
    assert_has(grind_last_error(), "set it to sizeof(grind_options)");
    options = (grind_options){.size = sizeof options, .backend = 99};
    ck_assert_int_eq(grind_create(&context, &options), GRIND_ERROR_ARGUMENT);
    options = (grind_options){.size = sizeof options, .threads = GRIND_MAX_THREADS + 1};
    ck_assert_int_eq(grind_create(&context, &options), GRIND_ERROR_ARGUMENT);
    options = (grind_options){.size = sizeof options, .backend = GRIND_BACKEND_CUDA, .device = 999};
    ck_assert_int_eq(grind_create(&context, &options), GRIND_ERROR_UNAVAILABLE);
    ck_assert_ptr_null(context);
    ck_assert_int_eq(grind_create(NULL, NULL), GRIND_ERROR_ARGUMENT);

    ck_assert_int_eq(grind_create(&context, NULL), GRIND_OK);
    ck_assert_int_eq(grind_keccak_search(context, zero_seed, 0, NULL, &nonce),
                     GRIND_ERROR_ARGUMENT);
    ck_assert_int_eq(grind_keccak_verify(zero_seed, 65, 0), GRIND_ERROR_ARGUMENT);
    assert_has(grind_last_error(), "use 1 to 64");
    ck_assert_int_eq(grind_keccak_search(context, NULL, 1, NULL, &nonce), GRIND_ERROR_ARGUMENT);
    ck_assert_int_eq(grind_keccak_search(context, zero_seed, 1, NULL, NULL), GRIND_ERROR_ARGUMENT);
    ck_assert_int_eq(grind_keccak_search(NULL, zero_seed, 1, NULL, &nonce), GRIND_ERROR_ARGUMENT);
    grind_destroy(context);
    grind_destroy(NULL);
}
END_TEST

START_TEST(an_older_programs_shorter_structs_work)
{
    const grind_options options = {
        .size = offsetof(grind_options, threads), .backend = GRIND_BACKEND_CPU, .threads = 99999};
    grind_context *context = NULL;
    ck_assert_int_eq(grind_create(&context, &options), GRIND_OK);
    grind_info info = {.size = offsetof(grind_info, fallbacks), .fallbacks = 77};
    ck_assert_int_eq(grind_get_info(context, &info), GRIND_OK);
    ck_assert_int_eq(info.device, -1);
    ck_assert_uint_eq(info.fallbacks, 77);
    grind_destroy(context);
}
END_TEST

START_TEST(a_newer_programs_options_work_unless_they_ask_for_more)
{
    struct {
        grind_options known;
        uint64_t added;
    } options = {.known = {.size = sizeof options, .backend = GRIND_BACKEND_PORTABLE}};
    grind_context *context = NULL;
    ck_assert_int_eq(grind_create(&context, &options.known), GRIND_OK);
    grind_destroy(context);
    options.added = 1;
    ck_assert_int_eq(grind_create(&context, &options.known), GRIND_ERROR_ARGUMENT);
    assert_has(grind_last_error(), "upgrade the library");
}
END_TEST

START_TEST(both_libraries_export_the_interface_and_nothing_else)
{
    static const char interface[] =
        "grind_create\ngrind_destroy\ngrind_get_info\ngrind_keccak_search\n"
        "grind_keccak_search_batch\ngrind_keccak_verify\ngrind_last_error\ngrind_version\n";
    static const char names[] = "awk 'NF == 3 && $2 != \"A\" { sub(/@.*/, \"\", $3); print $3 }'";
    assert_exits(0, "LC_ALL=C nm -D --defined-only '%s/libgrind.so' | %s", build_folder(), names);
    ck_assert_str_eq(last.out, interface);
    assert_exits(0, "LC_ALL=C nm -g --defined-only '%s/libgrind.a' | %s", build_folder(), names);
    ck_assert_str_eq(last.out, interface);
    assert_exits(0, "readelf -d '%s/libgrind.so'", build_folder());
    assert_has(last.out, "[libgrind.so.1]");
    assert_lacks(last.out, "libcuda");
    assert_lacks(last.out, "libstdc++");
}
END_TEST

START_TEST(a_prover_links_either_library_through_pkg_config)
{
    static const char *const linkings[] = {
        "$(pkg-config --libs grind)",
        "$(pkg-config --static --libs grind | sed s/-lgrind/-l:libgrind.a/)"};
    setenv("PKG_CONFIG_PATH", build_folder(), 1);
    for (size_t i = 0; i < COUNT_OF(linkings); i++) {
        assert_exits(0,
                     "cc -std=c99 -Wall -Wextra -pedantic -Werror $(pkg-config --cflags grind) "
                     "'%s' %s -o prover && LD_LIBRARY_PATH='%s' ./prover",
                     data_path("prover.c").text, linkings[i], i == 0 ? build_folder() : "");
        ck_assert_str_eq(last.out, "707225\n");
        ck_assert_str_eq(last.err, "");
    }
}
END_TEST

void add_interface_tests(Suite *suite)
{
    ADD_TESTS(suite, "structs", bad_arguments_are_refused_with_their_cause,
              an_older_programs_shorter_structs_work,
              a_newer_programs_options_work_unless_they_ask_for_more);
    const char *obstacle = sanitized() ? sanitized() : no_program("cc");
    ADD_TESTS_UNLESS(obstacle ? obstacle : no_program("pkg-config"), suite, "linking",
                     both_libraries_export_the_interface_and_nothing_else,
                     a_prover_links_either_library_through_pkg_config);
}
