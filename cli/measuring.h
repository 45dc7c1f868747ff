/* What the commands that measure have in common. */
#ifndef CLI_MEASURING_H
#define CLI_MEASURING_H

#include "cli/arguments.h"
#include "runner/attempt.h"

/* The defaults, with a fresh random seed. */
struct plan measuring_default_plan(void);

/* Applies --pairs and the other plan options, and finishes the plan. */
int measuring_apply_options(struct plan *plan, const struct arguments *arguments,
                            struct error *error);

/* Catches Ctrl-C from now on, and waits until no other process on this host is measuring. */
int measuring_take_turn(struct error *error);

/* Finds out now whether the reports can be written later, opens the database, and takes the turn.
 */
int measuring_begin(struct attempt *attempt, const struct arguments *arguments,
                    struct error *error);

/*
 * Unless `status` is a failure, prints the reports and returns the exit code that they earn. Closes
 * the attempt either way.
 */
int measuring_end(struct attempt *attempt, const struct arguments *arguments, int status,
                  struct error *error);

#endif
