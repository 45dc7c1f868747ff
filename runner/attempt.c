#include "runner/attempt.h"

#include "core/memory.h"
#include "runner/host.h"

#include <stdlib.h>

static void forward_progress(void *data, const struct progress *progress)
{
    const struct attempt *attempt = data;
    if (attempt->on_progress) {
        attempt->on_progress(progress);
    }
}

static int store_block(void *data, const struct trial *trial, struct error *error)
{
    const struct attempt *attempt = data;
    return store_add_last_block(attempt->store, trial, error);
}

static int begin_trial(struct attempt *attempt, struct trial *trial, struct error *error)
{
    *(struct trial **)APPEND(attempt->trials, attempt->trial_count) = trial;
    if (!attempt->report.host) {
        attempt->report.host = host_describe();
        if (store_begin_report(attempt->store, &attempt->report, error) < 0) {
            return -1;
        }
    }
    return store_begin_trial(attempt->store, &attempt->report, trial, error);
}

int attempt_measure(struct attempt *attempt, struct trial *trial, const struct arm *arms,
                    struct error *error)
{
    if (begin_trial(attempt, trial, error) < 0) {
        return -1;
    }
    attempt->watch = attempt->watch ? attempt->watch : watch_open();
    const struct loop_observer observer = {attempt, forward_progress, store_block, attempt->watch};
    watch_begin_trial(attempt->watch, trial);
    if (loop_run(trial, arms, &observer, error) < 0) {
        return -1;
    }
    watch_end_trial(attempt->watch);
    return store_finish_trial(attempt->store, trial, error);
}

int attempt_record_invalid(struct attempt *attempt, struct trial *trial, struct error *error)
{
    trial_stop(trial, STATE_DONE, STOP_INVALID);
    return begin_trial(attempt, trial, error) < 0
               ? -1
               : store_finish_trial(attempt->store, trial, error);
}

void attempt_close(struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->trial_count; i++) {
        trial_free(attempt->trials[i]);
    }
    free(attempt->trials);
    words_free(&attempt->new_benchmarks);
    report_free(&attempt->report);
    watch_close(attempt->watch);
    store_close(attempt->store);
}
