/* Building a suite's two revisions and measuring the selected benchmarks. */
#ifndef RUNNER_SUITE_RUN_H
#define RUNNER_SUITE_RUN_H

#include "core/selection.h"
#include "runner/attempt.h"
#include "runner/builds.h"

/* Whether any selected benchmark, or the suite's `shared`, needs the base's tree. */
bool suite_needs_base(const struct suite *suite, const struct selection *selection, bool sandboxed);

/* Fails on a benchmark that could never run. Call it before anything slow. */
int suite_check(const struct selection *selection, struct error *error);

/*
 * The plans must be finished. A build that fails, or an arm that cannot start, gives invalid runs
 * and is no error.
 */
int suite_run(struct attempt *attempt, struct builds *builds, const struct selection *selection,
              struct error *error);

#endif
