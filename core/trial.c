#include "core/trial.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const trial_state_names[STATE_COUNT] = {"running", "done", "interrupted", "cancelled"};
const char *const side_names[SIDES] = {"a", "b"};

void report_copy(struct report *copy, const struct report *report)
{
    *copy = *report;
    copy->invocation = copy_text(report->invocation);
    copy->repository = copy_text(report->repository);
    copy->base = copy_text(report->base);
    copy->head = copy_text(report->head);
    copy->suite_text = copy_text(report->suite_text);
    json_incref(copy->host);
}

void report_free(struct report *report)
{
    free(report->invocation);
    free(report->repository);
    free(report->base);
    free(report->head);
    free(report->suite_text);
    json_decref(report->host);
}

struct trial *trial_new(const char *benchmark, const struct plan *plan)
{
    struct trial *trial = allocate(1, sizeof *trial);
    trial->benchmark = copy_text(benchmark);
    trial->plan = *plan;
    trial->parameters = json_object();
    trial->reasons = json_array();
    for (int side = 0; side < SIDES; side++) {
        trial->arms[side].details = json_object();
    }
    return trial;
}

void trial_free(struct trial *trial)
{
    if (!trial) {
        return;
    }
    while (trial->block_count > 0) {
        trial_drop_last_block(trial);
    }
    for (size_t i = 0; i < trial->run_count; i++) {
        free(trial->runs[i].metric);
        free(trial->runs[i].unit);
    }
    for (int side = 0; side < SIDES; side++) {
        struct arm_record *arm = &trial->arms[side];
        free(arm->commit);
        free(arm->tree);
        free(arm->command);
        free(arm->backend);
        json_decref(arm->device);
        json_decref(arm->details);
    }
    report_free(&trial->report);
    json_decref(trial->parameters);
    json_decref(trial->reasons);
    json_decref(trial->machine);
    free(trial->benchmark);
    free(trial->stop_reason);
    free(trial->runs);
    free(trial->blocks);
    free(trial);
}

struct run *trial_add_run(struct trial *trial, const char *metric, const char *unit)
{
    struct run *run = APPEND(trial->runs, trial->run_count);
    run->metric = copy_text(metric);
    run->unit = copy_text(unit);
    run->gate = gate_none();
    return run;
}

struct run *trial_add_judged_run(struct trial *trial, const char *metric, const char *unit)
{
    struct run *run = trial_add_run(trial, metric, unit);
    run->judged = true;
    run->gate = trial->plan.gate;
    return run;
}

struct block *trial_add_block(struct trial *trial, unsigned number, bool mirrored)
{
    struct block *block = APPEND(trial->blocks, trial->block_count);
    size_t count = BLOCK_EXECUTIONS * trial->run_count;
    block->number = number;
    block->mirrored = mirrored;
    block->samples = allocate(count, sizeof *block->samples);
    for (size_t i = 0; i < count; i++) {
        block->samples[i].value = NAN;
    }
    return block;
}

void trial_drop_last_block(struct trial *trial)
{
    struct block *block = &trial->blocks[--trial->block_count];
    free(block->set_aside);
    free(block->samples);
    json_decref(block->readings);
}

void trial_add_reason(struct trial *trial, const char *code, const char *message)
{
    json_array_append_new(trial->reasons,
                          json_pack("{ss so}", "code", code, "message", json_of_text(message)));
}

void trial_stop(struct trial *trial, enum trial_state state, const char *stop_reason)
{
    trial->state = state;
    replace_text(&trial->stop_reason, stop_reason);
}

bool trial_stopped_because(const struct trial *trial, const char *stop_reason)
{
    return trial->stop_reason && strcmp(trial->stop_reason, stop_reason) == 0;
}

size_t trial_kept_blocks(const struct trial *trial)
{
    size_t kept = 0;
    for (size_t i = 0; i < trial->block_count; i++) {
        kept += !trial->blocks[i].set_aside;
    }
    return kept;
}

enum side block_side_at(const struct block *block, unsigned position)
{
    bool inner = position == 1 || position == 2;
    return inner != block->mirrored ? SIDE_B : SIDE_A;
}

struct sample *block_samples_at(const struct trial *trial, const struct block *block,
                                unsigned position)
{
    return &block->samples[position * trial->run_count];
}

struct pairs trial_pairs(const struct trial *trial, size_t run, bool with_set_aside)
{
    struct pairs pairs = {.finest_resolution = {INFINITY, INFINITY}, .all_positive = true};
    for (int side = 0; side < SIDES; side++) {
        pairs.values[side] = allocate(BLOCK_PAIRS * trial->block_count, sizeof(double));
    }
    for (size_t i = 0; i < trial->block_count; i++) {
        const struct block *block = &trial->blocks[i];
        if (block->set_aside && !with_set_aside) {
            continue;
        }
        for (unsigned position = 0; position < BLOCK_EXECUTIONS; position++) {
            enum side side = block_side_at(block, position);
            const struct sample *sample = &block_samples_at(trial, block, position)[run];
            pairs.values[side][pairs.count + position / 2] = sample->value;
            pairs.finest_resolution[side] = fmin(pairs.finest_resolution[side], sample->resolution);
            pairs.all_positive &= sample->value > 0 && isfinite(sample->value);
        }
        pairs.count += BLOCK_PAIRS;
    }
    return pairs;
}

void pairs_free(struct pairs *pairs)
{
    free(pairs->values[SIDE_A]);
    free(pairs->values[SIDE_B]);
}
