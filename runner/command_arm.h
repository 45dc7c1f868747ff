/* Arms that time a user's command, and put its answers through the correctness gate. */
#ifndef RUNNER_COMMAND_ARM_H
#define RUNNER_COMMAND_ARM_H

#include "runner/arm.h"
#include "runner/command.h"

void command_arms_add_runs(struct trial *trial, const struct benchmark *benchmark);

/* Close both even after a failure. */
int command_arms_open(struct arm *arms, struct trial *trial, const struct placement *placement,
                      struct error *error);

#endif
