/* One try at a report on this host: runs its trials and stores each block as it ends. */
#ifndef RUNNER_ATTEMPT_H
#define RUNNER_ATTEMPT_H

#include "core/memory.h"
#include "runner/loop.h"
#include "store/store.h"

/* Fill in the store, what is known of the report, and the progress callback; zero the rest. */
struct attempt {
    struct store *store;
    struct report report;
    struct words new_benchmarks; /* to list beside the results */
    void (*on_progress)(const struct progress *progress);

    struct watch *watch;
    struct trial **trials; /* those measured so far */
    size_t trial_count;
};

/* Takes the trial, also on failure. The report is recorded with its first trial. */
int attempt_measure(struct attempt *attempt, struct trial *trial, const struct arm *arms,
                    struct error *error);

/* The same for a trial that could not start, and has the reason. */
int attempt_record_invalid(struct attempt *attempt, struct trial *trial, struct error *error);

/* Closes the store too. */
void attempt_close(struct attempt *attempt);

#endif
