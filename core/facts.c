#include "core/facts.h"

#include "core/memory.h"
#include "core/summary.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *const metric_headings[METRIC_COLUMNS] = {"Metric",   "A",        "B",    "Change",
                                                     "Jitter A", "Jitter B", "Drift"};

/* Adds a part to the line with this label, starting the line if the last one has another. */
__attribute__((format(printf, 3, 4))) static void add(struct facts *facts, const char *label,
                                                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *part = format_text_from(format, arguments);
    va_end(arguments);

    struct fact *last = facts->count ? &facts->items[facts->count - 1] : NULL;
    if (last && strcmp(last->label, label) == 0) {
        char *joined = format_text("%s, %s", last->text, part);
        free(last->text);
        free(part);
        last->text = joined;
    } else {
        *(struct fact *)APPEND(facts->items, facts->count) = (struct fact){label, part};
    }
}

static void add_text(struct facts *facts, const char *label, const char *prefix, const char *text)
{
    if (text) {
        add(facts, label, "%s%s", prefix, text);
    }
}

static void add_settings(struct facts *facts, const char *label, json_t *settings)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (settings, key, value) {
        if (json_is_string(value)) {
            add(facts, label, "%s=%s", key, json_string_value(value));
        } else {
            add(facts, label, "%s=%.15g", key, json_number_value(value));
        }
    }
}

static void add_arm(struct facts *facts, const char *label, const struct arm_record *arm)
{
    add_text(facts, label, "", arm->command);
    add_settings(facts, label, json_object_get(arm->details, "env"));
    add_text(facts, label, arm->command ? "on " : "", arm->backend);
    const char *kernel = json_member_text(arm->details, "kernel", NULL);
    if (kernel && arm->backend && strcmp(kernel, arm->backend) != 0) {
        add(facts, label, "%s", kernel);
    }
    double threads = json_member_number(arm->details, "threads");
    if (threads > 0) {
        add(facts, label, "%g thread%s", threads, threads == 1 ? "" : "s");
    }
    add_text(facts, label, "", json_member_text(arm->device, "name", NULL));
    add_text(facts, label, "driver ", json_member_text(arm->device, "driver", NULL));
    if (arm->commit) {
        bool modified = json_is_true(json_object_get(arm->details, "modified"));
        add(facts, label, "commit %.10s%s", arm->commit, modified ? " with changes" : "");
    }
}

void facts_add_subject(struct facts *facts, const struct trial *trial)
{
    add_arm(facts, "A", &trial->arms[SIDE_A]);
    add_arm(facts, "B", &trial->arms[SIDE_B]);
    add_settings(facts, "Params", trial->parameters);
    if (json_is_false(json_object_get(trial->arms[SIDE_B].details, "checked"))) {
        add(facts, "Outputs", "not checked");
    }
    for (int side = 0; side < SIDES && !trial_stopped_because(trial, STOP_INVALID); side++) {
        const json_t *worst = json_object_get(trial->arms[side].details, "worst_element");
        add_text(facts, side == SIDE_A ? "Worst A" : "Worst B", "",
                 json_member_text(worst, "text", NULL));
    }
}

static void add_speedup(struct facts *facts, const struct run *run, const struct verdict *verdict)
{
    add(facts, "Speedup", "%s", phrase_ratio(verdict->speedup.estimate).text);
    if (verdict->basis == BASIS_EXACT) {
        add(facts, "Speedup", "exact counts");
    } else if (!isnan(verdict->speedup.low)) {
        add(facts, "Speedup", "interval %s (%s, %.6g%%)",
            phrase_range(verdict->speedup, phrase_ratio).text, basis_names[verdict->basis],
            100 * verdict->confidence);
    }
    add(facts, "Speedup", "totals %s", phrase_ratio(verdict->total_speedup).text);
    if (!isnan(verdict->speedup.low)) {
        add(facts, "Change", "%s",
            phrase_range(change_interval_pct(run, verdict->speedup), phrase_change).text);
    }
}

void facts_add_statistics(struct facts *facts, const struct trial *trial, size_t run,
                          const struct verdict *verdict)
{
    if (verdict->basis != BASIS_NONE) {
        add_speedup(facts, &trial->runs[run], verdict);
    }
    add(facts, "Pairs", "%zu", verdict->pairs);
    size_t set_aside = trial->block_count - trial_kept_blocks(trial);
    if (set_aside > 0) {
        const struct block *first = trial->blocks;
        while (!first->set_aside) {
            first++;
        }
        add(facts, "Pairs", "%zu more set aside (first: %s)", BLOCK_PAIRS * set_aside,
            first->set_aside);
    }
    add_text(facts, "Pairs", "stop reason: ", trial->stop_reason);
    if (verdict->basis != BASIS_NONE && verdict->basis != BASIS_EXACT) {
        struct paired_tests tests = paired_tests_of(trial, run);
        add(facts, "Paired t", "%s (95%%: %s)", phrase_change(tests.t_change_pct.estimate).text,
            phrase_range(tests.t_change_pct, phrase_change).text);
        add(facts, "Paired t", "Wilcoxon p = %.2g", tests.wilcoxon_p);
    }
}

static void add_gpu_readings(struct facts *facts, const json_t *gpu, const char *method)
{
    double slowest = json_member_number(gpu, "min_sm_mhz");
    double fastest = json_member_number(gpu, "max_sm_mhz");
    double temperature = json_member_number(gpu, "max_temperature_c");
    const json_t *reasons = json_object_get(gpu, "throttle_reasons");
    add_text(facts, "GPU", "", json_member_text(gpu, "name", NULL));
    if (slowest < fastest) {
        add(facts, "GPU", "%g to %g MHz", slowest, fastest);
    } else if (fastest > 0) {
        add(facts, "GPU", "%g MHz", fastest);
    }
    if (temperature > 0) {
        add(facts, "GPU", "up to %g C", temperature);
    }
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        add_text(facts, "GPU", "held by ", json_string_value(json_array_get(reasons, i)));
    }
    add_text(facts, "GPU", "watched by ", method);
    for (int side = 0; side < SIDES; side++) {
        double joules =
            json_member_number(json_object_get(gpu, "joules_per_run"), side_names[side]);
        if (!isnan(joules)) {
            const json_t *rough =
                json_object_get(json_object_get(gpu, "joules_are_rough"), side_names[side]);
            add(facts, "Energy", "%c %s a run%s", side_letter(side),
                phrase_quantity(joules, "J").text,
                json_is_true(rough) ? " (rough: runs are short)" : "");
        }
    }
}

static void add_readings(struct facts *facts, const json_t *machine)
{
    const json_t *gpus = json_object_get(machine, "gpus");
    if (json_member_number(machine, "load") > 0) {
        add(facts, "Machine", "load %.1f, steal %.1f%%", json_member_number(machine, "load"),
            json_member_number(machine, "steal_pct"));
    }
    for (size_t i = 0; i < json_array_size(gpus); i++) {
        add_gpu_readings(facts, json_array_get(gpus, i),
                         json_member_text(machine, "gpu_watch", NULL));
    }
}

void facts_add_setting(struct facts *facts, const struct trial *trial, size_t run)
{
    for (int side = 0; side < SIDES; side++) {
        double setup = json_member_number(trial->arms[side].details, "setup_ns");
        if (!isnan(setup)) {
            add(facts, "Set-up", "%c %s", side_letter(side), phrase_quantity(setup, "ns").text);
        }
    }
    const json_t *host = trial->report.host;
    add_text(facts, "Machine", "", json_member_text(host, "name", NULL));
    add_text(facts, "Machine", "", json_member_text(host, "cpu", NULL));
    double cores = json_member_number(host, "cores");
    if (cores > 0) {
        add(facts, "Machine", "%g core%s", cores, cores == 1 ? "" : "s");
    }
    add_text(facts, "Machine", "governor ", json_member_text(host, "governor", NULL));
    add_text(facts, "Machine", "", json_member_text(host, "os", NULL));
    add_readings(facts, trial->machine);
    add(facts, "Run", "%s", trial->runs[run].id);
}

void facts_free(struct facts *facts)
{
    for (size_t i = 0; i < facts->count; i++) {
        free(facts->items[i].text);
    }
    free(facts->items);
    *facts = (struct facts){0};
}

void metric_cells(struct phrase *cells, const struct trial *trial, size_t run)
{
    const struct run *metric = &trial->runs[run];
    struct summary summary = summary_of(trial, run);
    double speedup = verdict_of(trial, run).speedup.estimate;
    cells[0] = phrase_of("%s%s", metric->metric, metric->self_reported ? " (self-reported)" : "");
    cells[1] = phrase_quantity(summary.median[SIDE_A], metric->unit);
    cells[2] = phrase_quantity(summary.median[SIDE_B], metric->unit);
    cells[3] = phrase_change(change_pct(metric, speedup));
    cells[4] = phrase_percent(summary.jitter_pct[SIDE_A]);
    cells[5] = phrase_percent(summary.jitter_pct[SIDE_B]);
    cells[6] = phrase_change(summary.drift_pct);
}
