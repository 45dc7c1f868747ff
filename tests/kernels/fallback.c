/* The automatic choice. With _i of 0 the device is simulated, and with 1 it is real. */
#include "core/parse.h"
#include "kernels/grind/grind.h"
#include "tests/support/faults.h"
#include "tests/support/shell.h"
#include "tests/support/suites.h"

#include <stdio.h>

#define SEED "f37508d21e9ebda7c2ebce28f2e9f3dc08f615271c0286e463e7e645e013583d"
enum { FACTOR = 12, NONCE = 1581 };

static struct phrase warning;
static int warnings;

static void note_warning(void *count, const char *message)
{
    warning = phrase_of("%s", message);
    ++*(int *)count;
}

static grind_context *open_context(bool real, grind_backend backend, unsigned crossover)
{
    faults.simulate_device = !real;
    const grind_options options = {.size = sizeof options,
                                   .backend = backend,
                                   .crossover_factor = crossover,
                                   .log = note_warning,
                                   .log_data = &warnings};
    grind_context *context = NULL;
    ck_assert_int_eq(grind_create(&context, &options), GRIND_OK);
    return context;
}

static grind_status search(grind_context *context, size_t count)
{
    uint8_t seeds[4][GRIND_KECCAK_SEED_BYTES];
    uint64_t nonces[4];
    for (size_t i = 0; i < count; i++) {
        assert_ok(parse_hex(seeds[i], sizeof seeds[i], SEED, &error));
    }
    grind_status status = grind_keccak_search_batch(context, seeds[0], count, FACTOR, NULL, nonces);
    for (size_t i = 0; i < count && status == GRIND_OK; i++) {
        ck_assert_uint_eq(nonces[i], NONCE);
    }
    return status;
}

static grind_info info_of(const grind_context *context)
{
    grind_info info = {.size = sizeof info};
    ck_assert_int_eq(grind_get_info(context, &info), GRIND_OK);
    return info;
}

static void assert_counts(const grind_context *context, int device, int cpu, int fallbacks)
{
    ck_assert_int_eq(info_of(context).device_dispatches, device);
    ck_assert_int_eq(info_of(context).cpu_dispatches, cpu);
    ck_assert_int_eq(info_of(context).fallbacks, fallbacks);
    ck_assert_int_eq(warnings, fallbacks);
}

START_TEST(every_device_fault_is_logged_counted_and_redone)
{
    static const struct {
        enum device_fault fault;
        const char *words;
    } cases[] = {{FAULT_WRONG_NONCE, "wrong nonce 1580"},
                 {FAULT_NONCE_OUTSIDE_WINDOW, "wrong nonce"},
                 {FAULT_ERROR, "injected error"},
                 {FAULT_FINDS_NOTHING, "found no factor-12 nonce"}};
    grind_context *context = open_context(_i, GRIND_BACKEND_AUTO, 1);
    for (int i = 0; i < (int)COUNT_OF(cases); i++) {
        faults.device = cases[i].fault;
        ck_assert_int_eq(search(context, 1), GRIND_OK);
        assert_has(warning.text, "[gpu] ");
        assert_has(warning.text, cases[i].words);
        assert_has(warning.text, "falling back to the CPU");

        faults.device = FAULT_NONE;
        ck_assert_int_eq(search(context, 4), GRIND_OK);
        assert_counts(context, 2 * (i + 1), i + 1, i + 1);
    }
    grind_destroy(context);
}
END_TEST

START_TEST(an_explicit_device_never_falls_back)
{
    grind_context *context = open_context(_i, GRIND_BACKEND_CUDA, 0);
    faults.device = FAULT_WRONG_NONCE;
    ck_assert_int_eq(search(context, 1), GRIND_ERROR_WRONG_NONCE);
    faults.device = FAULT_ERROR;
    ck_assert_int_eq(search(context, 1), GRIND_ERROR_DEVICE);
    assert_has(grind_last_error(), "injected error");
    assert_counts(context, 2, 0, 0);
    grind_destroy(context);
}
END_TEST

START_TEST(small_work_stays_on_the_cpu)
{
    grind_context *context = open_context(_i, GRIND_BACKEND_AUTO, FACTOR + 2);
    ck_assert_int_eq(search(context, 3), GRIND_OK);
    assert_counts(context, 0, 1, 0);
    ck_assert_int_eq(search(context, 4), GRIND_OK);
    assert_counts(context, 1, 1, 0);
    grind_destroy(context);
}
END_TEST

START_TEST(a_device_that_is_broken_from_the_start_is_dropped_loudly)
{
    const enum device_fault kinds[] = {FAULT_CANNOT_OPEN, FAULT_ERROR};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        warnings = 0;
        faults.device = kinds[i];
        grind_context *context = open_context(_i, GRIND_BACKEND_AUTO, 0);
        ck_assert_int_eq(info_of(context).device, -1);
        ck_assert_int_eq(search(context, 1), GRIND_OK);
        assert_counts(context, 0, 1, 1);
        grind_destroy(context);
    }
}
END_TEST

START_TEST(the_warning_goes_to_stderr_by_default)
{
    faults = (struct faults){.simulate_device = true, .device = FAULT_WRONG_NONCE};
    ck_assert(freopen("stderr.txt", "w", stderr));
    grind_context *context = NULL;
    const grind_options options = {.size = sizeof options, .crossover_factor = 1};
    ck_assert_int_eq(grind_create(&context, &options), GRIND_OK);
    ck_assert_int_eq(search(context, 1), GRIND_OK);
    grind_destroy(context);
    fflush(stderr);
    assert_exits(0, "grep '^.gpu. .*falling back to the CPU$' stderr.txt");
}
END_TEST

START_TEST(a_real_device_gets_a_measured_crossover)
{
    grind_context *context = open_context(true, GRIND_BACKEND_AUTO, 0);
    ck_assert_int_eq(info_of(context).device, 0);
    ck_assert_uint_ge(info_of(context).crossover_factor, 4);
    ck_assert_uint_le(info_of(context).crossover_factor, 20);
    assert_counts(context, 0, 0, 0);
    grind_destroy(context);
}
END_TEST

START_TEST(grind_no_gpu_hides_a_real_device)
{
    setenv("GRIND_NO_GPU", "1", 1);
    grind_context *context = open_context(true, GRIND_BACKEND_AUTO, 1);
    ck_assert_int_eq(search(context, 1), GRIND_OK);
    assert_counts(context, 0, 1, 0);
    grind_destroy(context);
    const grind_options cuda = {.size = sizeof cuda, .backend = GRIND_BACKEND_CUDA};
    ck_assert_int_eq(grind_create(&context, &cuda), GRIND_ERROR_UNAVAILABLE);
    assert_has(grind_last_error(), "GRIND_NO_GPU");

    setenv("GRIND_NO_GPU", "0", 1);
    ck_assert_int_eq(grind_create(&context, &cuda), GRIND_OK);
    grind_destroy(context);
}
END_TEST

void add_fallback_tests(Suite *suite)
{
    for (int real = 0; real < 2; real++) {
        ADD_LOOP_TESTS_UNLESS(real ? no_gpu() : NULL, suite, real ? "cuda" : "simulated-device",
                              real, real + 1, every_device_fault_is_logged_counted_and_redone,
                              an_explicit_device_never_falls_back, small_work_stays_on_the_cpu,
                              a_device_that_is_broken_from_the_start_is_dropped_loudly);
    }
    ADD_TESTS(suite, "stderr", the_warning_goes_to_stderr_by_default);
    ADD_TESTS_UNLESS(no_gpu(), suite, "cuda-choice", a_real_device_gets_a_measured_crossover,
                     grind_no_gpu_hides_a_real_device);
}
