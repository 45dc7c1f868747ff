/* One side of a comparison, as the measuring loop sees it. */
#ifndef RUNNER_ARM_H
#define RUNNER_ARM_H

#include "core/trial.h"
#include "runner/reasons.h"

/* A function that fails sets error->code to a REASON_. Only `execute` is required. */
struct arm {
    void *self;
    /* Untimed, before each execution. */
    int (*prepare)(void *self, uint32_t seed, struct error *error);
    /* Times itself, and fills in a sample for each of the trial's runs. */
    int (*execute)(void *self, struct sample *samples, struct error *error);
    /* Untimed: was the latest answer right? */
    int (*check)(void *self, struct error *error);
    /* Called on B after a pair: does its latest answer agree with A's? */
    int (*agrees_with)(void *self, void *baseline, struct error *error);
    void (*close)(void *self);
};

static inline void arms_close(struct arm *arms)
{
    for (int side = 0; side < SIDES; side++) {
        if (arms[side].close) {
            arms[side].close(arms[side].self);
        }
        arms[side] = (struct arm){0};
    }
}

#endif
