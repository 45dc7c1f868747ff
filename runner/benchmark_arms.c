#include "runner/benchmark_arms.h"

#include "runner/command_arm.h"
#include "runner/workload.h"

#include <stdlib.h>
#include <string.h>

bool benchmark_runs_commands(const struct benchmark *benchmark)
{
    return benchmark->both.run || benchmark->arms[SIDE_A].run;
}

static int resolve_workload(const struct workload **workload, struct backend *backends,
                            const struct benchmark *benchmark, struct error *error)
{
    bool by_sampler = benchmark_runs_commands(benchmark);
    if (!by_sampler && !benchmark->against_itself && benchmark->both.backend) {
        return fail(error, "without `run` both arms are abbench's own code; give `a` and `b` a "
                           "back end each, or name your build's sampler in `run`");
    }
    for (int side = 0; side < SIDES; side++) {
        struct arm_settings arm = benchmark_arm(benchmark, side);
        const char *otherwise = side == SIDE_B && !by_sampler ? "cuda" : "cpu";
        if (backend_parse_for_arm(&backends[side], arm.backend ? arm.backend : otherwise, error) <
            0) {
            return -1;
        }
    }
    return workload_find(workload, benchmark->workload, error);
}

/* A number where the text is exactly one, so that 100 and "100" are the same parameter. */
static json_t *parameter_json(const char *text)
{
    long long number = strtoll(text, NULL, 10);
    bool is_number = strlen(text) < 16 && strcmp(phrase_of("%lld", number).text, text) == 0;
    return is_number ? json_integer(number) : json_of_text(text);
}

static int plan_trial(struct trial *trial, const struct benchmark *benchmark, struct error *error)
{
    const struct workload *workload = NULL;
    struct backend backends[SIDES];
    if (benchmark->workload && resolve_workload(&workload, backends, benchmark, error) < 0) {
        return -1;
    }
    for (size_t i = 0; i < benchmark->parameter_count; i++) {
        const struct parameter *parameter = &benchmark->parameters[i];
        if (!workload) {
            json_object_set_new(trial->parameters, parameter->name,
                                parameter_json(parameter->value));
        } else if (workload_set_parameter(trial->parameters, workload, parameter->name,
                                          parameter->value, error) < 0) {
            return -1;
        }
    }
    if (workload) {
        workload->plan(trial, backends, benchmark_runs_commands(benchmark));
    } else {
        command_arms_add_runs(trial, benchmark);
    }
    return 0;
}

int benchmark_new_trial(struct trial **trial, const struct benchmark *benchmark,
                        const struct plan *plan, struct error *error)
{
    *trial = trial_new(benchmark->name, plan);
    if (plan_trial(*trial, benchmark, error) < 0) {
        trial_free(*trial);
        *trial = NULL;
        return -1;
    }
    return 0;
}

int benchmark_open_arms(struct arm *arms, struct trial *trial, const struct placement *placement,
                        struct error *error)
{
    const struct benchmark *benchmark = placement->benchmark;
    const struct workload *workload = NULL;
    struct backend backends[SIDES];
    if (!benchmark->workload) {
        return command_arms_open(arms, trial, placement, error);
    }
    if (resolve_workload(&workload, backends, benchmark, error) < 0) {
        return -1;
    }
    return workload_open(arms, trial, workload, backends,
                         benchmark_runs_commands(benchmark) ? placement : NULL, error);
}
