#include "runner/loop.h"

#include "core/memory.h"
#include "core/verdict.h"
#include "sys/clock.h"
#include "sys/interrupt.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* The wait before a rerun grows by this many tenths of a second with each try. */
enum { PAUSE_TENTHS = 5 };

struct loop {
    struct trial *trial;
    const struct arm *arms;
    const struct loop_observer *observer;
    struct progress progress;
    int64_t phase_started; /* the warm-up, or the measuring */
    unsigned phase_executions;
    double seconds_per_execution;
    unsigned disturbed_tries; /* of the current block */
    struct error failure;
};

static void show_progress(struct loop *loop)
{
    struct progress *progress = &loop->progress;
    double allowed = fmax(0, loop->trial->plan.max_time - seconds_since(loop->phase_started));
    double needed = loop->seconds_per_execution * (progress->planned - progress->done);
    progress->seconds_left = needed > allowed ? allowed : needed;
    if (loop->observer->on_progress) {
        loop->observer->on_progress(loop->observer->data, progress);
    }
}

static void aim_at_next_look(struct loop *loop, unsigned blocks_done)
{
    const struct plan *plan = &loop->trial->plan;
    unsigned look = 0;
    while (look + 1 < plan->look_count && plan->looks[look] <= blocks_done) {
        look++;
    }
    loop->progress.done = SIDES * plan->warmup + BLOCK_EXECUTIONS * blocks_done;
    loop->progress.planned = SIDES * plan->warmup + BLOCK_EXECUTIONS * plan->looks[look];
    loop->progress.may_continue = look + 1 < plan->look_count;
}

static int execute_watched(const struct arm *arm, struct watch *watch, enum side side,
                           struct sample *samples, struct error *failure)
{
    if (!watch) {
        return arm->execute(arm->self, samples, failure);
    }
    watch_begin_execution(watch, side);
    int status = arm->execute(arm->self, samples, failure);
    watch_end_execution(watch, side);
    return status < 0 ? status : watch_check_gpu_use(watch, side, failure);
}

static int execute(struct loop *loop, enum side side, uint32_t seed, struct sample *samples)
{
    const struct arm *arm = &loop->arms[side];
    struct error *failure = &loop->failure;
    show_progress(loop);
    if (interrupt_requested() || (arm->prepare && arm->prepare(arm->self, seed, failure) < 0) ||
        execute_watched(arm, loop->observer->watch, side, samples, failure) < 0 ||
        (arm->check && arm->check(arm->self, failure) < 0)) {
        return fail(failure, "%c: %s", side_letter(side), failure->message);
    }
    loop->progress.done++;
    /* Over whole pairs, since one arm may take far longer than the other. */
    if (++loop->phase_executions % SIDES == 0) {
        loop->seconds_per_execution = seconds_since(loop->phase_started) / loop->phase_executions;
    }
    return 0;
}

/* `samples` has room for two executions. */
static int run_pair(struct loop *loop, enum side first, uint32_t seed, struct sample *samples)
{
    const struct arm *b = &loop->arms[SIDE_B];
    enum side second = first == SIDE_A ? SIDE_B : SIDE_A;
    if (execute(loop, first, seed, samples) < 0 ||
        execute(loop, second, seed, samples + loop->trial->run_count) < 0) {
        return -1;
    }
    return b->agrees_with ? b->agrees_with(b->self, loop->arms[SIDE_A].self, &loop->failure) : 0;
}

static void start_phase(struct loop *loop, bool warming_up)
{
    loop->progress.warming_up = warming_up;
    loop->phase_started = clock_ns();
    loop->phase_executions = 0;
}

static int warm_up(struct loop *loop)
{
    const struct plan *plan = &loop->trial->plan;
    struct sample *discarded = allocate(SIDES * loop->trial->run_count, sizeof *discarded);
    int status = 0;
    start_phase(loop, true);
    aim_at_next_look(loop, 0);
    loop->progress.done = 0;
    for (unsigned round = 0; round < plan->warmup && status == 0; round++) {
        status = run_pair(loop, SIDE_A, plan_warmup_seed(plan, round), discarded);
    }
    free(discarded);
    return status;
}

static int run_block(struct loop *loop, unsigned number)
{
    struct trial *trial = loop->trial;
    struct block *block = trial_add_block(trial, number, plan_mirrors_block(&trial->plan, number));
    struct watch *watch = loop->observer->watch;
    aim_at_next_look(loop, number);
    if (watch) {
        watch_begin_block(watch);
    }
    for (unsigned pair = 0; pair < BLOCK_PAIRS; pair++) {
        uint32_t seed = plan_pair_seed(&trial->plan, BLOCK_PAIRS * number + pair);
        unsigned position = SIDES * pair;
        if (run_pair(loop, block_side_at(block, position), seed,
                     block_samples_at(trial, block, position)) < 0) {
            trial_drop_last_block(trial);
            return -1;
        }
    }
    if (watch) {
        watch_end_block(watch, block);
    }
    return 0;
}

/* After a disturbed block: why to give up, or NULL once it is time to run that block again. */
static const char *await_rerun(struct loop *loop, const char *disturbance)
{
    const struct plan *plan = &loop->trial->plan;
    bool may_rerun = ++loop->disturbed_tries <= plan->max_reruns;
    bool has_time = seconds_since(loop->phase_started) < plan->max_time;
    if (may_rerun && !has_time && trial_kept_blocks(loop->trial) >= VERDICT_MIN_BLOCKS) {
        return STOP_TIME;
    }
    if (may_rerun && has_time) {
        for (unsigned tenth = 0;
             tenth < PAUSE_TENTHS * loop->disturbed_tries && !interrupt_requested(); tenth++) {
            usleep(100000);
        }
        return NULL;
    }
    char *message = format_text("The host did not settle: %s in %u tries of one block. Free the "
                                "device, or let it cool, and run again.",
                                disturbance, loop->disturbed_tries);
    trial_add_reason(loop->trial, "disturbed", message);
    free(message);
    return STOP_UNSETTLED;
}

static const char *reason_to_stop(struct loop *loop)
{
    const struct trial *trial = loop->trial;
    const char *disturbance = trial->blocks[trial->block_count - 1].set_aside;
    if (disturbance) {
        return await_rerun(loop, disturbance);
    }
    loop->disturbed_tries = 0;
    const char *reason = verdict_stop_reason(trial);
    return !reason && seconds_since(loop->phase_started) >= trial->plan.max_time ? STOP_TIME
                                                                                 : reason;
}

static void stop_on_failure(struct loop *loop)
{
    if (interrupt_requested()) {
        trial_stop(loop->trial, STATE_INTERRUPTED, STOP_INTERRUPTED);
        return;
    }
    const char *code = loop->failure.code ? loop->failure.code : REASON_FAILED;
    trial_add_reason(loop->trial, code, loop->failure.message);
    trial_stop(loop->trial, STATE_DONE, STOP_INVALID);
}

int loop_run(struct trial *trial, const struct arm *arms, const struct loop_observer *observer,
             struct error *error)
{
    struct loop loop = {trial, arms, observer, .progress.benchmark = trial->benchmark,
                        .seconds_per_execution = NAN};
    if (warm_up(&loop) < 0) {
        stop_on_failure(&loop);
        return 0;
    }
    start_phase(&loop, false);
    const char *stop_reason = NULL;
    while (!stop_reason) {
        if (run_block(&loop, (unsigned)trial_kept_blocks(trial)) < 0) {
            stop_on_failure(&loop);
            return 0;
        }
        if (observer->on_block && observer->on_block(observer->data, trial, error) < 0) {
            return -1;
        }
        stop_reason = reason_to_stop(&loop);
    }
    trial_stop(trial, STATE_DONE, stop_reason);
    return 0;
}
