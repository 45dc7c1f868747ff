#ifndef RUNNER_GRIND_WORKLOAD_H
#define RUNNER_GRIND_WORKLOAD_H

#include "runner/workload.h"

extern const struct workload grind_workload;

#endif
