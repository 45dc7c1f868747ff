/* The one measuring loop. */
#ifndef RUNNER_LOOP_H
#define RUNNER_LOOP_H

#include "runner/arm.h"
#include "runner/watch.h"

struct progress {
    const char *benchmark;
    bool warming_up;
    unsigned done, planned; /* executions, up to the next look */
    bool may_continue;      /* past that look */
    double seconds_left;    /* NAN until known */
};

/* Any member may be NULL. */
struct loop_observer {
    void *data;
    void (*on_progress)(void *data, const struct progress *progress);
    /* The trial's last block is complete. A failure ends the loop. */
    int (*on_block)(void *data, const struct trial *trial, struct error *error);
    struct watch *watch;
};

/*
 * Warms up, then adds blocks to the trial until its plan says to stop, and sets how it ended. An
 * arm that fails makes the trial invalid; only the observer's failure is an error.
 */
int loop_run(struct trial *trial, const struct arm *arms, const struct loop_observer *observer,
             struct error *error);

#endif
