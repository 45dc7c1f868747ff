#include "runner/suite_run.h"

#include "runner/benchmark_arms.h"
#include "sys/interrupt.h"

#include <stdlib.h>
#include <string.h>

/* Unmerged code does not choose its checker, even when it is only compared with itself. */
static bool is_checked_by_base(const struct selected *item, bool sandboxed)
{
    const struct benchmark *benchmark = &item->entry->benchmark;
    return sandboxed && !item->is_new && (benchmark->check || benchmark->reference);
}

bool suite_needs_base(const struct suite *suite, const struct selection *selection, bool sandboxed)
{
    for (size_t i = 0; i < selection->count; i++) {
        const struct benchmark *benchmark = &selection->items[i].entry->benchmark;
        if (benchmark_runs_commands(benchmark) &&
            (suite->shared || !benchmark->against_itself ||
             is_checked_by_base(&selection->items[i], sandboxed))) {
            return true;
        }
    }
    return false;
}

int suite_check(const struct selection *selection, struct error *error)
{
    for (size_t i = 0; i < selection->count; i++) {
        const struct suite_entry *entry = selection->items[i].entry;
        struct trial *trial = NULL;
        if (benchmark_new_trial(&trial, &entry->benchmark, &selection->items[i].plan, error) < 0) {
            return fail(error, SUITE_FILE ":%zu: %s: %s", entry->line, entry->benchmark.name,
                        error->message);
        }
        trial_free(trial);
    }
    return 0;
}

static int build_for(const struct selection *selection, struct builds *builds, struct error *error)
{
    bool runs_commands = false;
    bool needs_head_copy = false;
    for (size_t i = 0; i < selection->count; i++) {
        const struct selected *item = &selection->items[i];
        const struct benchmark *benchmark = &item->entry->benchmark;
        double timeout = item->entry->build_timeout;
        if (benchmark_runs_commands(benchmark)) {
            runs_commands = true;
            needs_head_copy |= benchmark->against_itself || item->is_new;
            timeout = timeout > 0 ? timeout : builds->suite->build_timeout;
            builds->timeout = timeout > builds->timeout ? timeout : builds->timeout;
        }
    }
    bool with_base = suite_needs_base(builds->suite, selection, builds->workspace->sandbox);
    return runs_commands ? builds_make(builds, with_base, needs_head_copy, error) : 0;
}

static struct placement place(const struct selected *item, const struct builds *builds,
                              bool against_itself)
{
    enum tree baseline = against_itself ? TREE_HEAD_COPY : TREE_BASE;
    return (struct placement){&item->entry->benchmark,
                              builds->workspace,
                              {baseline, TREE_HEAD},
                              is_checked_by_base(item, builds->workspace->sandbox) ? TREE_BASE
                                                                                   : baseline};
}

/* One untimed execution at the base, of a benchmark that the base's suite lacks. */
static bool base_can_run(const struct selected *item, const struct builds *builds)
{
    struct placement placement = place(item, builds, false);
    struct error ignored = {0};
    struct trial *trial = NULL;
    struct arm arms[SIDES] = {0};
    if (benchmark_new_trial(&trial, placement.benchmark, &item->plan, &ignored) < 0) {
        return false;
    }
    struct sample *samples = allocate(trial->run_count, sizeof *samples);
    const struct arm *base = &arms[SIDE_A];
    bool ran = benchmark_open_arms(arms, trial, &placement, &ignored) == 0 &&
               base->prepare(base->self, 0, &ignored) == 0 &&
               base->execute(base->self, samples, &ignored) == 0 &&
               base->check(base->self, &ignored) == 0;
    arms_close(arms);
    free(samples);
    trial_free(trial);
    return ran;
}

static void record_trees(struct trial *trial, const struct placement *placement,
                         const struct builds *builds)
{
    for (int side = 0; side < SIDES; side++) {
        bool is_base = placement->trees[side] == TREE_BASE;
        const struct revision *revision = builds_revision(builds, placement->trees[side]);
        const json_t *facts = builds->built[is_base ? TREE_BASE : TREE_HEAD].facts;
        const char *lfs_warning = json_member_text(facts, "lfs", NULL);
        struct arm_record *arm = &trial->arms[side];
        replace_text(&arm->commit, revision->commit);
        replace_text(&arm->tree, revision->tree);
        json_object_set_new(arm->details, "build_cached",
                            json_or_null(json_object_get(facts, "cached")));
        json_object_set_new(arm->details, "build_s",
                            json_or_null(json_object_get(facts, "build_s")));
        if (lfs_warning && (side == SIDE_B || is_base)) {
            trial_add_reason(trial, "lfs_pointers", lfs_warning);
        }
    }
}

static int measure(struct attempt *attempt, const struct builds *builds,
                   const struct selected *item, const struct error *build_failure,
                   struct error *error)
{
    const struct benchmark *benchmark = &item->entry->benchmark;
    bool runs_commands = benchmark_runs_commands(benchmark);
    bool head_only = runs_commands && item->is_new && !benchmark->against_itself &&
                     !build_failure && !base_can_run(item, builds);
    struct placement placement = place(item, builds, benchmark->against_itself || head_only);
    struct trial *trial = NULL;
    if (benchmark_new_trial(&trial, benchmark, &item->plan, error) < 0) {
        return -1;
    }
    if (runs_commands && build_failure) {
        trial_add_reason(trial, build_failure->code, build_failure->message);
        record_trees(trial, &placement, builds);
        return attempt_record_invalid(attempt, trial, error);
    }
    struct arm arms[SIDES] = {0};
    struct error failure = {0};
    bool opened = benchmark_open_arms(arms, trial, &placement, &failure) == 0;
    if (!opened) {
        trial_add_reason(trial, REASON_FAILED, failure.message);
    }
    if (runs_commands) {
        record_trees(trial, &placement, builds);
    }
    if (item->is_new) {
        trial_add_reason(trial, "new",
                         head_only
                             ? "Only the head has this benchmark, so it has no gate. The base "
                               "cannot run it, so both arms are the head."
                             : "Only the head has this benchmark, so it has no gate.");
    }
    int status = opened ? attempt_measure(attempt, trial, arms, error)
                        : attempt_record_invalid(attempt, trial, error);
    arms_close(arms);
    return status;
}

int suite_run(struct attempt *attempt, struct builds *builds, const struct selection *selection,
              struct error *error)
{
    struct error failure = {0};
    bool built = build_for(selection, builds, &failure) == 0;
    if (!built && (interrupt_requested() || !failure.code)) {
        return fail(error, "%s", failure.message);
    }
    if (!built) {
        builds->on_message(
            phrase_of("%.*s", (int)strcspn(failure.message, ":"), failure.message).text);
    }
    for (size_t i = 0; i < selection->count && !interrupt_requested(); i++) {
        if (measure(attempt, builds, &selection->items[i], built ? NULL : &failure, error) < 0) {
            return -1;
        }
    }
    return 0;
}
