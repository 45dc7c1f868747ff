/* The built-in workloads. */
#ifndef RUNNER_WORKLOAD_H
#define RUNNER_WORKLOAD_H

#include "runner/arm.h"
#include "runner/backend.h"
#include "runner/command.h"

struct workload_parameter {
    const char *name;
    const char *help;
    uint64_t min, max;
};

struct workload {
    const char *name;
    const char *summary;
    const struct workload_parameter *parameters; /* ends with a NULL name */
    /* Adds the parameters that were not given, and the trial's runs. */
    void (*plan)(struct trial *trial, const struct backend *backends, bool by_sampler);
    /* Sets one arm up: in this process, or with a placement as a sampler that a checkout built. */
    int (*open_arm)(struct arm *arm, struct trial *trial, enum side side,
                    const struct backend *backend, const struct placement *placement,
                    struct error *error);
};

/* Ends with NULL. */
extern const struct workload *const workloads[];

int workload_find(const struct workload **workload, const char *name, struct error *error);

/* Checks the value, and stores it in the `parameters` object. */
int workload_set_parameter(json_t *parameters, const struct workload *workload, const char *name,
                           const char *value, struct error *error);

/* For a planned trial; `placement` may be NULL. Close the arms even after a failure. */
int workload_open(struct arm *arms, struct trial *trial, const struct workload *workload,
                  const struct backend *backends, const struct placement *placement,
                  struct error *error);

#endif
