#include "cli/commands.h"
#include "cli/measuring.h"
#include "cli/output.h"
#include "core/phrases.h"
#include "kernels/cuda/devices.h"
#include "runner/workload.h"

#include <stdlib.h>
#include <string.h>

static int choose_backends(struct backend *backends, const struct arguments *arguments,
                           struct error *error)
{
    const char *a = option_value(arguments, "a");
    const char *b = option_value(arguments, "b");
    const char *why_none = NULL;
    if (backend_parse_for_arm(&backends[SIDE_A], a ? a : "cpu", error) < 0) {
        return option_blame("a", error);
    }
    if (backend_parse_for_arm(&backends[SIDE_B], b ? b : "cuda", error) < 0) {
        return option_blame("b", error);
    }
    if (b || cuda_device_count(&why_none) > 0) {
        return 0;
    }
    a = a ? a : "portable";
    output_message(phrase_of("no GPU (%s), so comparing %s with cpu", why_none, a).text);
    backend_parse_for_arm(&backends[SIDE_A], a, error);
    return backend_parse_for_arm(&backends[SIDE_B], "cpu", error);
}

struct request {
    const struct workload *workload;
    struct trial *trial;
};

static int set_parameter(void *data, const char *key, const char *value, struct error *error)
{
    const struct request *request = data;
    return workload_set_parameter(request->trial->parameters, request->workload, key, value, error);
}

static int run(const struct arguments *arguments, struct error *error)
{
    const char *name = arguments->operand_count ? arguments->operands[0] : "grind";
    const struct workload *workload = NULL;
    struct plan plan = measuring_default_plan();
    if (workload_find(&workload, name, error) < 0 ||
        measuring_apply_options(&plan, arguments, error) < 0) {
        return -1;
    }
    struct trial *trial = trial_new(workload->name, &plan);
    struct attempt attempt = {0};
    struct backend backends[SIDES];
    struct arm arms[SIDES] = {0};
    /* The turn comes before the arms, whose CUDA contexts would disturb whoever has it. */
    bool ready = option_each_pair(arguments, "param", set_parameter,
                                  &(struct request){workload, trial}, error) == 0 &&
                 choose_backends(backends, arguments, error) == 0 &&
                 measuring_begin(&attempt, arguments, error) == 0;
    int status = -1;
    if (ready) {
        workload->plan(trial, backends, false);
    }
    if (ready && workload_open(arms, trial, workload, backends, NULL, error) == 0) {
        status = attempt_measure(&attempt, trial, arms, error);
    } else {
        trial_free(trial);
    }
    arms_close(arms);
    return measuring_end(&attempt, arguments, status, error);
}

static void write_workloads(FILE *out)
{
    fputs("\nBack ends: portable (scalar, one thread), cpu (widest vectors, all cores), avx2,\n"
          "avx512, cuda[:N].\n\nWorkloads and their parameters:\n",
          out);
    for (size_t i = 0; workloads[i]; i++) {
        fprintf(out, "  %-22s %s\n", workloads[i]->name, workloads[i]->summary);
        for (const struct workload_parameter *row = workloads[i]->parameters; row->name; row++) {
            fprintf(out, "    %-20s %s\n", row->name, row->help);
        }
    }
}

static const struct option options[] = {
    {"a", "BACKEND", "the baseline (default cpu; portable without a GPU)"},
    {"b", "BACKEND", "the candidate (default cuda; cpu without a GPU)"},
    {"param", "K=V", "a parameter of the workload; may be repeated"},
    {0},
};

const struct command run_command = {
    .name = "run",
    .operand_names = "[WORKLOAD]",
    .summary = "Time a built-in workload on two back ends; by default CPU against GPU grinding",
    .max_operands = 1,
    .shared_options = MEASURES,
    .options = options,
    .write_more_help = write_workloads,
    .run = run,
};
