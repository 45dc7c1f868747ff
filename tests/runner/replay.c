/*
 * Verdict quality: the real loop, fed recorded timings of one unchanged command. It prints the
 * figures of docs/method.md.
 */
#include "core/random.h"
#include "runner/loop.h"
#include "tests/support/suites.h"
#include "tests/support/trials.h"

#include <stdio.h>

enum { STARTS = 1000 };

struct scenario {
    const char *name;
    double b_factor;
    unsigned period; /* every so many runs, one is 10% slower */
    bool in_phase;   /* that one is a block's first */
};

static const char *const traces[] = {"two-core-vm", "gpu-host"};
static const struct scenario scenarios[] = {
    {"unchanged", 1, 0, false},
    {"unchanged, period 4", 1, 4, false},
    {"unchanged, cold first run", 1, 4, true},
    {"unchanged, period 8", 1, 8, false},
    {"2% slower", 1.02, 0, false},
};

static struct {
    double *times;
    size_t count, next, phase;
    const struct scenario *scenario;
} tape;

static void load_tape(const char *trace)
{
    FILE *file = fopen(data_path(phrase_of("noise/%s.csv", trace).text).text, "re");
    char line[64];
    ck_assert(file && fgets(line, sizeof line, file));
    while (fgets(line, sizeof line, file)) {
        *(double *)APPEND(tape.times, tape.count) = strtod(line, NULL);
    }
    fclose(file);
    ck_assert_uint_ge(tape.count, 3000);
}

static int play(void *factor, struct sample *samples, struct error *failure)
{
    (void)failure;
    unsigned period = tape.scenario->period;
    bool disturbed = period && tape.phase++ % period == 0;
    samples->value =
        tape.times[tape.next++ % tape.count] * *(double *)factor * (disturbed ? 1.1 : 1);
    return 0;
}

START_TEST(recorded_noise_gets_the_right_verdicts)
{
    const char *trace = traces[_i % COUNT_OF(traces)];
    const struct scenario *scenario = tape.scenario = &scenarios[_i / COUNT_OF(traces)];
    double factors[SIDES] = {1, scenario->b_factor};
    const struct arm arms[SIDES] = {{&factors[SIDE_A], .execute = play},
                                    {&factors[SIDE_B], .execute = play}};
    load_tape(trace);

    uint64_t state = 1;
    double percent[VERDICT_KINDS] = {0};
    double runs = 0;
    for (int start = 0; start < STARTS; start++) {
        struct trial *trial = trial_with("warmup=0");
        trial->plan.seed = random_next(&state);
        tape.next = random_next(&state) % tape.count;
        tape.phase = scenario->in_phase ? 0 : tape.next;
        assert_ok(loop_run(trial, arms, &(struct loop_observer){0}, &error));
        percent[verdict_of(trial, 0).kind] += 100.0 / STARTS;
        runs += (double)(BLOCK_EXECUTIONS * trial->block_count) / STARTS;
        trial_free(trial);
    }
    printf("Replay of %s, %s: %.1f%% faster, %.1f%% slower, %.0f runs\n", trace, scenario->name,
           percent[VERDICT_FASTER], percent[VERDICT_SLOWER], runs);

    if (scenario->b_factor == 1) {
        ck_assert_double_le(percent[VERDICT_FASTER] + percent[VERDICT_SLOWER], 1);
    } else {
        ck_assert_double_ge(percent[VERDICT_SLOWER], 93);
        ck_assert_double_le(runs, 130);
    }
}
END_TEST

void add_replay_tests(Suite *suite)
{
    ADD_LOOP_TESTS_UNLESS(sanitized(), suite, "noise", 0,
                          (int)(COUNT_OF(traces) * COUNT_OF(scenarios)),
                          recorded_noise_gets_the_right_verdicts);
}
