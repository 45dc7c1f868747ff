#include "runner/loop.h"
#include "tests/support/suites.h"
#include "tests/support/trials.h"

/* Everything the arms were asked to do. */
static struct {
    char order[1024];
    uint32_t seeds[1024];
    size_t count;
    size_t fail_check_at; /* the execution, from 1 */
    unsigned blocks_seen;
} journal;

static char letters[SIDES] = {'A', 'B'};

static int prepare(void *letter, uint32_t seed, struct error *failure)
{
    (void)failure;
    journal.order[journal.count] = *(char *)letter;
    journal.seeds[journal.count++] = seed;
    return 0;
}

static int execute(void *letter, struct sample *samples, struct error *failure)
{
    (void)failure;
    samples->value = (*(char *)letter == 'A' ? 2000 : 1000) + (double)journal.count;
    return 0;
}

static int check(void *letter, struct error *failure)
{
    (void)letter;
    return journal.count == journal.fail_check_at
               ? fail_because(failure, REASON_WRONG_RESULT, "wrong")
               : 0;
}

static int count_block(void *limit, const struct trial *trial, struct error *failure)
{
    ck_assert_uint_eq(trial->block_count, ++journal.blocks_seen);
    return limit && journal.blocks_seen == *(unsigned *)limit ? fail(failure, "disk full") : 0;
}

static const struct arm arms[SIDES] = {{&letters[SIDE_A], prepare, execute, check, NULL, NULL},
                                       {&letters[SIDE_B], prepare, execute, check, NULL, NULL}};

static struct trial *measure(const char *settings)
{
    struct trial *trial = trial_with(settings);
    assert_ok(loop_run(trial, arms, &(struct loop_observer){.on_block = count_block}, &error));
    return trial;
}

START_TEST(blocks_follow_the_warm_up_and_each_pair_shares_a_fresh_seed)
{
    struct trial *trial = measure("pairs=40 warmup=2");
    ck_assert_uint_eq(journal.count, 4 + 80);
    ck_assert_mem_eq(journal.order, "ABAB", 4);
    unsigned mirrors = 0;
    for (size_t i = 0; i < 20; i++) {
        const struct block *block = &trial->blocks[i];
        ck_assert_mem_eq(journal.order + 4 + 4 * i, block->mirrored ? "BAAB" : "ABBA", 4);
        ck_assert_double_eq(block->samples[0].value,
                            (block->mirrored ? 1005 : 2005) + 4.0 * (double)i);
        mirrors += block->mirrored;
    }
    ck_assert(mirrors > 0 && mirrors < 20);
    for (size_t i = 0; i < journal.count; i++) {
        for (size_t j = 0; j < i; j++) {
            ck_assert((journal.seeds[i] == journal.seeds[j]) == (i / 2 == j / 2));
        }
    }
    trial_free(trial);
}
END_TEST

START_TEST(a_failed_check_ends_the_trial_and_keeps_the_whole_blocks)
{
    journal.fail_check_at = 2 + 4 * 3 + 2;
    struct trial *trial = measure("");
    ck_assert_int_eq(verdict_of(trial, 0).kind, VERDICT_INVALID);
    ck_assert(has_reason(trial, REASON_WRONG_RESULT));
    ck_assert_uint_eq(trial->block_count, 3);
    ck_assert_uint_eq(journal.count, journal.fail_check_at);
    trial_free(trial);
}
END_TEST

START_TEST(the_warm_up_is_checked_too)
{
    journal.fail_check_at = 2;
    struct trial *trial = measure("");
    ck_assert_int_eq(verdict_of(trial, 0).kind, VERDICT_INVALID);
    ck_assert_str_eq(text_at(trial->reasons, "0.message"), "B: wrong");
    trial_free(trial);
}
END_TEST

START_TEST(a_time_limit_ends_on_a_whole_block)
{
    struct trial *trial = measure("max_time=1e-9");
    ck_assert_uint_eq(journal.count, 2 + 4);
    ck_assert_str_eq(trial->stop_reason, STOP_TIME);
    ck_assert_int_eq(verdict_of(trial, 0).kind, VERDICT_INCONCLUSIVE);
    trial_free(trial);
}
END_TEST

START_TEST(a_block_that_cannot_be_stored_is_an_error)
{
    unsigned limit = 2;
    struct trial *trial = trial_with("");
    const struct loop_observer observer = {.data = &limit, .on_block = count_block};
    assert_fails(loop_run(trial, arms, &observer, &error), "disk full");
    ck_assert_uint_eq(journal.count, 2 + 8);
    trial_free(trial);
}
END_TEST

void add_loop_tests(Suite *suite)
{
    ADD_TESTS(suite, "loop", blocks_follow_the_warm_up_and_each_pair_shares_a_fresh_seed,
              a_failed_check_ends_the_trial_and_keeps_the_whole_blocks, the_warm_up_is_checked_too,
              a_time_limit_ends_on_a_whole_block, a_block_that_cannot_be_stored_is_an_error);
}
