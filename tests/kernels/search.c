/* The same tests on every back end. */
#include "core/parse.h"
#include "core/random.h"
#include "kernels/grind/scan.h"
#include "tests/support/faults.h"
#include "tests/support/suites.h"
#include "tests/support/test.h"

#include <pthread.h>
#include <stdatomic.h>

enum { SEED_BYTES = GRIND_KECCAK_SEED_BYTES };

static const struct {
    const char *name;
    grind_backend backend;
    unsigned threads;
    bool simulated;
} targets[] = {
    {"portable", GRIND_BACKEND_PORTABLE, 0, false},
    {"avx2", GRIND_BACKEND_AVX2, 1, false},
    {"avx512", GRIND_BACKEND_AVX512, 1, false},
    {"pool", GRIND_BACKEND_CPU, 5, false},
    {"auto", GRIND_BACKEND_AUTO, 0, false},
    {"simulated-device", GRIND_BACKEND_CUDA, 0, true},
    {"cuda", GRIND_BACKEND_CUDA, 0, false},
};

static grind_context *open_target(int index)
{
    faults.simulate_device = targets[index].simulated;
    grind_options options = {.size = sizeof options,
                             .backend = targets[index].backend,
                             .threads = targets[index].threads};
    grind_context *context = NULL;
    ck_assert_msg(grind_create(&context, &options) == GRIND_OK, "%s", grind_last_error());
    return context;
}

static void close_target(grind_context *context, int index)
{
    grind_info info = {.size = sizeof info};
    ck_assert_int_eq(grind_get_info(context, &info), GRIND_OK);
    ck_assert_uint_eq(info.fallbacks, 0);
    if (targets[index].backend == GRIND_BACKEND_CUDA) {
        ck_assert_uint_gt(info.device_dispatches, 0);
        ck_assert_uint_eq(info.cpu_dispatches, 0);
    }
    grind_destroy(context);
}

static uint64_t search_from(grind_context *context, const uint8_t *seed, unsigned factor,
                            uint64_t start)
{
    grind_search_options options = {.size = sizeof options, .start = start};
    uint64_t nonce = 0;
    ck_assert_msg(grind_keccak_search(context, seed, factor, &options, &nonce) == GRIND_OK, "%s",
                  grind_last_error());
    return nonce;
}

/* False if the nonces run out first. */
static bool search_one_by_one(uint64_t *nonce, const uint8_t *seed, unsigned factor, uint64_t start)
{
    struct keccak_target target = keccak_target_from_seed(seed, factor);
    for (*nonce = start; !keccak_nonce_is_valid(&target, keccak_zero_mask(factor), *nonce);) {
        if (++*nonce == 0) {
            return false;
        }
    }
    return true;
}

struct vector {
    uint8_t seed[SEED_BYTES];
    unsigned factor;
    uint64_t nonce;
};

static struct vector read_vector(json_t *json)
{
    struct vector vector = {.factor = (unsigned)number_at(json, "factor"),
                            .nonce = (uint64_t)number_at(json, "nonce")};
    assert_ok(parse_hex(vector.seed, SEED_BYTES, text_at(json, "seed"), &error));
    return vector;
}

START_TEST(verifies_published_nonces)
{
    json_t *data = load_data("grind-vectors.json");
    ck_assert_uint_eq(json_array_size(at(data, "published")), 7);
    for (size_t i = 0; i < 7; i++) {
        json_t *json = json_array_get(at(data, "published"), i);
        struct vector vector = read_vector(json);
        ck_assert_int_eq(grind_keccak_verify(vector.seed, vector.factor, vector.nonce),
                         json_is_true(at(json, "valid")) ? GRIND_OK : GRIND_ERROR_WRONG_NONCE);
    }
    json_decref(data);
}
END_TEST

START_TEST(finds_the_known_smallest_nonces)
{
    grind_context *context = open_target(_i);
    json_t *data = load_data("grind-vectors.json");
    ck_assert_uint_eq(json_array_size(at(data, "smallest")), 12);
    for (size_t i = 0; i < 12; i++) {
        struct vector vector = read_vector(json_array_get(at(data, "smallest"), i));
        ck_assert_uint_eq(search_from(context, vector.seed, vector.factor, 0), vector.nonce);
    }
    json_decref(data);
    close_target(context, _i);
}
END_TEST

/* These need bits in the third, fourth and fifth byte of the hash. */
START_TEST(finds_published_nonces_of_large_factors)
{
    grind_context *context = open_target(_i);
    json_t *data = load_data("grind-vectors.json");
    for (size_t i = 5; i < 7; i++) {
        struct vector vector = read_vector(json_array_get(at(data, "published"), i));
        ck_assert_uint_eq(search_from(context, vector.seed, vector.factor, vector.nonce - 5000),
                          vector.nonce);
    }
    json_decref(data);
    close_target(context, _i);
}
END_TEST

START_TEST(agrees_with_a_plain_search_around_every_power_of_two)
{
    grind_context *context = open_target(_i);
    uint64_t state = 1;
    for (unsigned bit = 8; bit < 64; bit++) {
        uint8_t seed[SEED_BYTES];
        random_fill(seed, sizeof seed, bit);
        unsigned factor = bit == 32 ? 13 : 1 + random_next(&state) % 12;
        uint64_t start = (1ULL << bit) - random_next(&state) % 200;
        uint64_t expected = 0;
        search_one_by_one(&expected, seed, factor, start);
        ck_assert_uint_eq(search_from(context, seed, factor, start), expected);
        ck_assert(bit != 32 || (start <= UINT32_MAX && expected > UINT32_MAX));
    }
    close_target(context, _i);
}
END_TEST

START_TEST(ends_at_the_last_nonce)
{
    grind_context *context = open_target(_i);
    int exhausted = 0;
    for (uint64_t left = 1; left < 400; left += 3) {
        uint8_t seed[SEED_BYTES];
        random_fill(seed, sizeof seed, left);
        grind_search_options options = {.size = sizeof options, .start = 0 - left};
        uint64_t expected = 0;
        uint64_t nonce = 0;
        bool exists = search_one_by_one(&expected, seed, 7, options.start);
        ck_assert_int_eq(grind_keccak_search(context, seed, 7, &options, &nonce),
                         exists ? GRIND_OK : GRIND_ERROR_EXHAUSTED);
        ck_assert(!exists || nonce == expected);
        exhausted += !exists;
    }
    ck_assert_int_gt(exhausted, 10);
    close_target(context, _i);
}
END_TEST

START_TEST(a_batch_gives_each_seed_its_own_nonce)
{
    enum { MOST = 600 };
    static const size_t counts[] = {0, 1, 2, 33, 63, 64, 65, 256, 257, MOST};
    static uint8_t seeds[MOST][SEED_BYTES];
    grind_context *context = open_target(_i);
    for (size_t round = 0; round < COUNT_OF(counts); round++) {
        random_fill(seeds[0], sizeof seeds, round);
        unsigned factor = counts[round] < 100 ? 10 : 6;
        grind_search_options options = {.size = sizeof options, .start = round % 2 * 37};
        uint64_t nonces[MOST];
        ck_assert_int_eq(
            grind_keccak_search_batch(context, seeds[0], counts[round], factor, &options, nonces),
            GRIND_OK);
        for (size_t i = 0; i < counts[round]; i++) {
            uint64_t expected = 0;
            search_one_by_one(&expected, seeds[i], factor, options.start);
            ck_assert_uint_eq(nonces[i], expected);
        }
    }
    close_target(context, _i);
}
END_TEST

struct caller {
    pthread_t thread;
    grind_context *context;
    uint64_t number;
    int mistakes;
    atomic_bool *stop;
    grind_status status;
};

static void *search_many(void *argument)
{
    struct caller *caller = argument;
    for (uint64_t i = 0; i < 20; i++) {
        uint8_t seed[SEED_BYTES];
        uint64_t expected = 0;
        uint64_t nonce = 0;
        random_fill(seed, sizeof seed, 100 * caller->number + i);
        search_one_by_one(&expected, seed, 11, 0);
        caller->mistakes +=
            grind_keccak_search(caller->context, seed, 11, NULL, &nonce) || nonce != expected;
    }
    return NULL;
}

static int is_stopped(void *stop)
{
    return *(atomic_bool *)stop;
}

static void *search_for_ever(void *argument)
{
    struct caller *caller = argument;
    const uint8_t seed[SEED_BYTES] = {0};
    const grind_search_options options = {sizeof options, 0, is_stopped, caller->stop};
    uint64_t nonce = 0;
    caller->status = grind_keccak_search(caller->context, seed, 64, &options, &nonce);
    return NULL;
}

START_TEST(many_threads_share_a_context)
{
    grind_context *context = open_target(_i);
    struct caller callers[6];
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        callers[i] = (struct caller){.context = context, .number = i};
        ck_assert_int_eq(pthread_create(&callers[i].thread, NULL, search_many, &callers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        pthread_join(callers[i].thread, NULL);
        ck_assert_int_eq(callers[i].mistakes, 0);
    }
    close_target(context, _i);
}
END_TEST

START_TEST(an_endless_search_blocks_no_other_and_can_be_cancelled)
{
    atomic_bool stop = false;
    struct caller endless = {.context = open_target(_i), .stop = &stop};
    ck_assert_int_eq(pthread_create(&endless.thread, NULL, search_for_ever, &endless), 0);
    struct caller brief = {.context = endless.context};
    search_many(&brief);
    stop = true;
    pthread_join(endless.thread, NULL);
    ck_assert_int_eq(endless.status, GRIND_ERROR_CANCELLED);
    search_many(&brief);
    ck_assert_int_eq(brief.mistakes, 0);
    close_target(endless.context, _i);
}
END_TEST

/* Large enough that every multiprocessor draws, and that some seeds need a second window. */
START_TEST(cuda_agrees_with_the_cpu_on_full_size_batches)
{
    enum { COUNT = 70 };
    uint8_t seeds[COUNT][SEED_BYTES];
    uint64_t nonces[2][COUNT];
    random_fill(seeds[0], sizeof seeds, 3);
    const int compared[] = {3, _i};
    for (int i = 0; i < 2; i++) {
        grind_context *context = open_target(compared[i]);
        ck_assert_int_eq(grind_keccak_search_batch(context, seeds[0], COUNT, 22, NULL, nonces[i]),
                         GRIND_OK);
        close_target(context, compared[i]);
    }
    ck_assert_mem_eq(nonces[0], nonces[1], sizeof nonces[0]);
}
END_TEST

/* Confirmed by a search from 0 with the AVX-512 kernel. */
START_TEST(cuda_finds_a_smallest_nonce_past_32_bits)
{
    const uint8_t seed[SEED_BYTES] = {[SEED_BYTES - 1] = 5};
    grind_context *context = open_target(_i);
    ck_assert_uint_eq(search_from(context, seed, 32, 0), 8095133218);
    close_target(context, _i);
}
END_TEST

void add_search_tests(Suite *suite)
{
    const int cuda = COUNT_OF(targets) - 1;
    ADD_TESTS(suite, "verify", verifies_published_nonces);
    for (int i = 0; i <= cuda; i++) {
        const char *obstacle = i == cuda ? no_gpu() : NULL;
        if (targets[i].backend != GRIND_BACKEND_CUDA && !scan_kernel_for(targets[i].backend)) {
            obstacle = "this processor lacks the instructions";
        }
        ADD_LOOP_TESTS_UNLESS(
            obstacle, suite, targets[i].name, i, i + 1, finds_the_known_smallest_nonces,
            finds_published_nonces_of_large_factors,
            agrees_with_a_plain_search_around_every_power_of_two, ends_at_the_last_nonce,
            a_batch_gives_each_seed_its_own_nonce, many_threads_share_a_context,
            an_endless_search_blocks_no_other_and_can_be_cancelled);
    }
    ADD_LOOP_TESTS_UNLESS(no_gpu(), suite, "cuda-large", cuda, cuda + 1,
                          cuda_agrees_with_the_cpu_on_full_size_batches,
                          cuda_finds_a_smallest_nonce_past_32_bits);
}
