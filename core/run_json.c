#include "core/run_json.h"

#include "core/phrases.h"
#include "core/summary.h"

#include <math.h>

static void set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value);
}

static json_t *interval_json(struct interval interval)
{
    if (isnan(interval.estimate)) {
        return json_null();
    }
    return json_pack("{so so so}", "estimate", json_of_number(interval.estimate), "low",
                     json_of_number(interval.low), "high", json_of_number(interval.high));
}

static json_t *arm_json(const struct arm_record *arm, const struct summary *summary, int side)
{
    json_t *json = json_object();
    set(json, "backend", json_of_text(arm->backend));
    set(json, "device", json_or_null(arm->device));
    set(json, "commit", json_of_text(arm->commit));
    set(json, "tree", json_of_text(arm->tree));
    set(json, "command", json_of_text(arm->command));
    set(json, "median", json_of_number(summary->median[side]));
    set(json, "jitter_pct", json_of_number(summary->jitter_pct[side]));
    json_object_update_missing(json, arm->details);
    return json;
}

static json_t *samples_json(const struct trial *trial, size_t run)
{
    json_t *samples = json_array();
    for (size_t i = 0; i < trial->block_count; i++) {
        const struct block *block = &trial->blocks[i];
        for (unsigned position = 0; position < BLOCK_EXECUTIONS; position++) {
            const struct sample *sample = &block_samples_at(trial, block, position)[run];
            json_t *json = json_object();
            set(json, "block", json_integer(block->number));
            set(json, "pair", json_integer(BLOCK_PAIRS * block->number + position / 2));
            set(json, "arm", json_string(side_names[block_side_at(block, position)]));
            set(json, "value", json_of_number(sample->value));
            set(json, "set_aside", json_of_text(block->set_aside));
            if (sample->resolution > 0) {
                set(json, "resolution", json_of_number(sample->resolution));
            }
            json_array_append_new(samples, json);
        }
    }
    return samples;
}

static json_t *blocks_json(const struct trial *trial)
{
    json_t *blocks = json_array();
    for (size_t i = 0; i < trial->block_count; i++) {
        const struct block *block = &trial->blocks[i];
        json_array_append_new(blocks, json_pack("{si ss so so}", "block", block->number, "order",
                                                block->mirrored ? "baab" : "abba", "set_aside",
                                                json_of_text(block->set_aside), "readings",
                                                json_or_null(block->readings)));
    }
    return blocks;
}

static json_t *paired_tests_json(const struct trial *trial, size_t run)
{
    struct paired_tests tests = paired_tests_of(trial, run);
    return json_pack("{so so so}", "t_change_pct", interval_json(tests.t_change_pct), "t_p",
                     json_of_number(tests.t_p), "wilcoxon_p", json_of_number(tests.wilcoxon_p));
}

static void set_identity(json_t *json, const struct trial *trial, const struct run *run)
{
    set(json, "id", json_string(run->id));
    set(json, "report", json_string(trial->report.id));
    set(json, "trial", json_string(trial->id));
    set(json, "state", json_string(trial_state_names[trial->state]));
    set(json, "benchmark", json_of_text(trial->benchmark));
    set(json, "metric", json_of_text(run->metric));
    set(json, "unit", json_of_text(run->unit));
    set(json, "better", json_string(run->higher_is_better ? "higher" : "lower"));
    set(json, "judged", json_boolean(run->judged));
    set(json, "self_reported", json_boolean(run->self_reported));
    set(json, "exact", json_boolean(run->exact));
}

static void set_verdict(json_t *json, const struct run *run, const struct verdict *verdict)
{
    set(json, "verdict", json_of_text(verdict_names[verdict->kind]));
    set(json, "pairs", json_integer((json_int_t)verdict->pairs));
    set(json, "speedup", interval_json(verdict->speedup));
    set(json, "change_pct", interval_json(change_interval_pct(run, verdict->speedup)));
    set(json, "basis", json_of_text(basis_names[verdict->basis]));
    set(json, "confidence", json_of_number(verdict->confidence));
    set(json, "unshared_speedup", interval_json(verdict->unshared_speedup));
    set(json, "total_speedup", json_of_number(verdict->total_speedup));
    json_t *gate = gate_to_json(&run->gate);
    if (verdict->gate != GATE_NONE) {
        set(gate, "result", json_string(gate_result_names[verdict->gate]));
    }
    set(json, "gate", gate);
}

static void set_circumstances(json_t *json, const struct trial *trial)
{
    json_t *plan = plan_to_json(&trial->plan);
    set(plan, "stop_reason", json_of_text(trial->stop_reason));
    set(json, "params", json_or_null(trial->parameters));
    set(json, "plan", plan);
    set(json, "host", json_or_null(trial->report.host));
    set(json, "machine", json_or_null(trial->machine));
    set(json, "repository", json_of_text(trial->report.repository));
    set(json, "invocation", json_of_text(trial->report.invocation));
    set(json, "started_at", json_string(trial->started_at));
    set(json, "finished_at", json_of_text(*trial->finished_at ? trial->finished_at : NULL));
}

json_t *run_to_json(const struct trial *trial, size_t run, enum run_detail detail)
{
    struct verdict verdict = verdict_of(trial, run);
    struct summary summary = summary_of(trial, run);
    json_t *json = json_object();
    set_identity(json, trial, &trial->runs[run]);
    set_verdict(json, &trial->runs[run], &verdict);
    set(json, "reasons", verdict_reasons(trial, run, &verdict));
    for (int side = 0; side < SIDES; side++) {
        set(json, side_names[side], arm_json(&trial->arms[side], &summary, side));
    }
    set(json, "drift_pct", json_of_number(summary.drift_pct));
    set_circumstances(json, trial);
    if (detail == RUN_IN_FULL) {
        bool has_speed = verdict.basis != BASIS_NONE;
        set(json, "paired_tests", has_speed ? paired_tests_json(trial, run) : json_null());
        set(json, "blocks", blocks_json(trial));
        set(json, "samples", samples_json(trial, run));
    }
    return json;
}
