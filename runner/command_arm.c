#include "runner/command_arm.h"

#include "core/printed.h"
#include "runner/freshness.h"
#include "runner/outputs.h"

#include <stdlib.h>
#include <string.h>

#define REPORTED_METRIC "reported"

static const struct {
    const char *name, *unit;
    size_t offset;
} measured[] = {
    {"time", "ns", offsetof(struct process_result, wall_ns)},
    {"cpu_time", "ns", offsetof(struct process_result, cpu_ns)},
    {"peak_memory", "B", offsetof(struct process_result, peak_bytes)},
};

struct command_arm {
    struct comparison *comparison;
    enum side side;
    struct timed_command command;
    struct pattern *extract;
    char *printed_value, *printed_unit; /* from the last line that matched */
    struct outputs outputs;
};

/* What the two arms share. Arm A owns it. */
struct comparison {
    struct placement placement;
    const struct trial *trial;
    struct freshness freshness;
    struct outputs reference;
    struct command_arm arms[SIDES];
};

void command_arms_add_runs(struct trial *trial, const struct benchmark *benchmark)
{
    const char *judged = benchmark->metric ? benchmark->metric : "time";
    if (benchmark->extract) {
        struct run *run =
            trial_add_judged_run(trial, REPORTED_METRIC, benchmark->unit ? benchmark->unit : "");
        run->self_reported = true;
        run->exact = benchmark->exact;
        run->higher_is_better = benchmark->better && strcmp(benchmark->better, "higher") == 0;
    }
    for (int judging = 1; judging >= 0; judging--) {
        for (size_t i = 0; i < COUNT_OF(measured); i++) {
            if ((!benchmark->extract && strcmp(measured[i].name, judged) == 0) == judging) {
                (judging ? trial_add_judged_run : trial_add_run)(trial, measured[i].name,
                                                                 measured[i].unit);
            }
        }
    }
}

static void find_metric(void *self, const char *line)
{
    struct command_arm *arm = self;
    if (pattern_matches(arm->extract, line)) {
        free(arm->printed_value);
        free(arm->printed_unit);
        arm->printed_value = pattern_value(arm->extract);
        arm->printed_unit = pattern_unit(arm->extract);
    }
}

static int read_metric(struct sample *sample, const struct command_arm *arm, const char *unit,
                       struct error *error)
{
    if (pattern_gave_up(arm->extract)) {
        return fail(error, "the pattern was too costly to match; simplify it");
    }
    if (!arm->printed_value) {
        return fail(error, "no line matches '%.200s'",
                    arm->comparison->placement.benchmark->extract);
    }
    if (printed_number(sample, arm->printed_value, error) < 0) {
        return -1;
    }
    return arm->printed_unit ? printed_convert(sample, arm->printed_unit, unit, error) : 0;
}

static int prepare(void *self, uint32_t seed, struct error *error)
{
    struct command_arm *arm = self;
    if (command_prepare(&arm->command, seed, error) < 0) {
        return -1;
    }
    freshness_before(&arm->comparison->freshness, &arm->comparison->placement, arm->side);
    return 0;
}

static int execute(void *self, struct sample *samples, struct error *error)
{
    struct command_arm *arm = self;
    const struct trial *trial = arm->comparison->trial;
    replace_text(&arm->printed_value, NULL);
    if (command_execute(&arm->command, error) < 0) {
        return -1;
    }
    for (size_t run = 0; run < trial->run_count; run++) {
        for (size_t i = 0; i < COUNT_OF(measured); i++) {
            if (strcmp(measured[i].name, trial->runs[run].metric) == 0) {
                const char *field = (const char *)&arm->command.result + measured[i].offset;
                samples[run].value = (double)*(const int64_t *)field;
            }
        }
    }
    if (arm->extract && read_metric(&samples[0], arm, trial->runs[0].unit, error) < 0) {
        error_set(error, REASON_BAD_METRIC, "extract: %s", error->message);
        return fail_with_log(&arm->command.capture, error);
    }
    if (!(samples[0].value > 0)) {
        return fail_because(error, REASON_BAD_METRIC, "its %s was zero; give it more work",
                            trial->runs[0].metric);
    }
    return 0;
}

/* With the baseline's settings as well as its build, so that B changes nothing about its judge. */
static int run_checker(const struct command_arm *arm, struct error *error)
{
    const struct placement *placement = &arm->comparison->placement;
    const struct capture_buffer *output = &arm->command.capture.buffers[STREAM_OUT];
    if (output->overflowed && !strstr(placement->benchmark->check, "ABBENCH_OUTPUT")) {
        return fail_because(error, REASON_LIMIT,
                            "stdout is over %d MiB, too much to hand to the check; write it to a "
                            "file, and have the check read that under $ABBENCH_OUTPUT",
                            CAPTURE_BUFFER_BYTES >> 20);
    }
    json_t *env = json_copy(arm->comparison->arms[SIDE_A].command.step.env);
    json_object_set(env, "ABBENCH_SEED", json_object_get(arm->command.step.env, "ABBENCH_SEED"));
    const struct step step = {"the check",
                              placement->benchmark->check,
                              .tree = placement->checker,
                              .judged = &placement->trees[arm->side],
                              .env = env,
                              .timeout = arm->command.step.timeout,
                              .input = output->overflowed ? NULL : output->bytes,
                              .input_size = output->size};
    int status = workspace_run_step(placement->workspace, &step, error);
    json_decref(env);
    if (status < 0 && error->code && strcmp(error->code, REASON_FAILED) == 0) {
        error->code = REASON_WRONG_RESULT;
    }
    return status;
}

static int check(void *self, struct error *error)
{
    struct command_arm *arm = self;
    struct comparison *comparison = arm->comparison;
    const struct placement *placement = &comparison->placement;
    const struct benchmark *benchmark = placement->benchmark;
    if (freshness_after(&comparison->freshness, placement, arm->side, error) < 0) {
        return fail_with_log(&arm->command.capture, error);
    }
    if (benchmark_compares_outputs(benchmark) &&
        outputs_collect(&arm->outputs, placement, arm->side, &arm->command.capture, error) < 0) {
        return -1;
    }
    if (benchmark->reference && outputs_compare(&arm->outputs, &comparison->reference, benchmark,
                                                arm->command.record->details, error) < 0) {
        return -1;
    }
    return benchmark->check ? run_checker(arm, error) : 0;
}

static int agrees_with(void *self, void *baseline, struct error *error)
{
    const struct command_arm *arm = self;
    const struct benchmark *benchmark = arm->comparison->placement.benchmark;
    if (benchmark->reference && !benchmark->same_output) {
        return 0;
    }
    return outputs_compare(&arm->outputs, &((struct command_arm *)baseline)->outputs, benchmark,
                           arm->command.record->details, error);
}

static void close_both(void *self)
{
    struct comparison *comparison = ((struct command_arm *)self)->comparison;
    for (int side = 0; side < SIDES; side++) {
        struct command_arm *arm = &comparison->arms[side];
        command_close(&arm->command);
        pattern_free(arm->extract);
        outputs_free(&arm->outputs);
        free(arm->printed_value);
        free(arm->printed_unit);
    }
    outputs_free(&comparison->reference);
    freshness_free(&comparison->freshness);
    free(comparison);
}

static json_t *describe_checks(const struct benchmark *benchmark)
{
    json_t *outputs = json_array();
    for (size_t i = 0; i < benchmark->outputs.count; i++) {
        json_array_append_new(outputs, json_of_text(benchmark->outputs.items[i]));
    }
    /* clang-format off */
    return json_pack("{so sb so so so so so so so}",
                     "check", json_of_text(benchmark->check),
                     "compares_outputs", benchmark_compares_outputs(benchmark),
                     "outputs", outputs,
                     "reference", json_of_text(benchmark->reference),
                     "atol", json_of_number(benchmark->tolerance.atol),
                     "rtol", json_of_number(benchmark->tolerance.rtol),
                     "extract", json_of_text(benchmark->extract),
                     "fail_on", json_of_text(benchmark->fail_on),
                     "expect", json_of_text(benchmark->expect));
    /* clang-format on */
}

static int open_arm(struct command_arm *arm, struct trial *trial, struct error *error)
{
    const struct placement *placement = &arm->comparison->placement;
    const struct benchmark *benchmark = placement->benchmark;
    bool compares = benchmark_compares_outputs(benchmark);
    bool compares_stdout = compares && benchmark->outputs.count == 0;
    json_t *details = trial->arms[arm->side].details;
    json_object_set_new(details, "checked", json_boolean(compares || benchmark->check));
    json_object_set_new(details, "rules", describe_checks(benchmark));

    arm->command.on_line = benchmark->extract ? find_metric : NULL;
    arm->command.data = arm;
    arm->command.capture.keeps_stdout = compares_stdout || benchmark->check;
    arm->command.capture.digests_stdout = compares_stdout && !benchmark_compares_floats(benchmark);
    return command_open(&arm->command, placement, trial, arm->side, error) < 0
               ? -1
               : pattern_compile(&arm->extract, benchmark->extract, error);
}

int command_arms_open(struct arm *arms, struct trial *trial, const struct placement *placement,
                      struct error *error)
{
    struct comparison *comparison = allocate(1, sizeof *comparison);
    comparison->placement = *placement;
    comparison->trial = trial;
    freshness_init(&comparison->freshness, placement->benchmark);
    for (int side = 0; side < SIDES; side++) {
        struct command_arm *arm = &comparison->arms[side];
        arm->comparison = comparison;
        arm->side = side;
        arms[side] = (struct arm){arm,   prepare,     execute,
                                  check, agrees_with, side == SIDE_A ? close_both : NULL};
        if (open_arm(arm, trial, error) < 0) {
            return -1;
        }
    }
    return placement->benchmark->reference
               ? outputs_read_reference(&comparison->reference, placement, error)
               : 0;
}
