/* From a benchmark's settings to a trial and its arms, for commands and workloads alike. */
#ifndef RUNNER_BENCHMARK_ARMS_H
#define RUNNER_BENCHMARK_ARMS_H

#include "runner/arm.h"
#include "runner/command.h"

/* Checks what only the runner knows: workloads, their parameters, and back ends. */
int benchmark_new_trial(struct trial **trial, const struct benchmark *benchmark,
                        const struct plan *plan, struct error *error);

/* Whether it runs commands, and so needs a checkout. */
bool benchmark_runs_commands(const struct benchmark *benchmark);

/* Close both even after a failure. */
int benchmark_open_arms(struct arm *arms, struct trial *trial, const struct placement *placement,
                        struct error *error);

#endif
