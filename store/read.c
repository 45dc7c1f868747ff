/* Loading and listing runs. */
#include "core/memory.h"
#include "store/sql.h"

#include <stdlib.h>
#include <string.h>

static bool column_is(sqlite3_stmt *row, int column, const char *text)
{
    return strcmp((const char *)sqlite3_column_text(row, column), text) == 0;
}

static void replace_json(json_t **field, json_t *value)
{
    json_decref(*field);
    *field = value;
}

static void read_plan(struct store *store, struct trial *trial, sqlite3_stmt *row, int column)
{
    struct error error = {0};
    json_t *plan = sql_json(store, row, column);
    if (plan_from_json(&trial->plan, plan, &error) < 0) {
        sql_fail(store, error.message);
    }
    json_decref(plan);
}

static void read_trial(struct store *store, struct trial *trial, int64_t key)
{
    sqlite3_stmt *row = sql_query(
        store,
        "SELECT trials.id, benchmark, parameters, plan, state, stop_reason, reasons, machine,"
        " trials.started_at, finished_at, reports.id, attempts.id, invocation, repository,"
        " base_commit, head_commit, suite_text, host"
        " FROM trials JOIN attempts ON attempts.key = attempt_key"
        " JOIN reports ON reports.key = report_key WHERE trials.key = ?",
        "k", key);
    while (sql_next_row(store, row)) {
        sql_copy_text(trial->id, sizeof trial->id, row, 0);
        trial->benchmark = sql_text(row, 1);
        replace_json(&trial->parameters, sql_json(store, row, 2));
        read_plan(store, trial, row, 3);
        for (int state = 0; state < STATE_COUNT; state++) {
            trial->state = column_is(row, 4, trial_state_names[state]) ? (enum trial_state)state
                                                                       : trial->state;
        }
        trial->stop_reason = sql_text(row, 5);
        replace_json(&trial->reasons, sql_json(store, row, 6));
        trial->machine = sql_json(store, row, 7);
        sql_copy_text(trial->started_at, sizeof trial->started_at, row, 8);
        sql_copy_text(trial->finished_at, sizeof trial->finished_at, row, 9);

        struct report *report = &trial->report;
        sql_copy_text(report->id, sizeof report->id, row, 10);
        sql_copy_text(report->attempt_id, sizeof report->attempt_id, row, 11);
        report->invocation = sql_text(row, 12);
        report->repository = sql_text(row, 13);
        report->base = sql_text(row, 14);
        report->head = sql_text(row, 15);
        report->suite_text = sql_text(row, 16);
        report->host = sql_json(store, row, 17);
    }
    if (!trial->benchmark) {
        sql_fail(store, "a run's trial is missing; restore a backup");
    }
}

static void read_arms(struct store *store, struct trial *trial, int64_t key)
{
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT side = 'b', commit_id, tree_id, command, backend, device,"
                                  " details FROM arms WHERE trial_key = ?",
                                  "k", key);
    while (sql_next_row(store, row)) {
        struct arm_record *arm = &trial->arms[sqlite3_column_int(row, 0)];
        arm->commit = sql_text(row, 1);
        arm->tree = sql_text(row, 2);
        arm->command = sql_text(row, 3);
        arm->backend = sql_text(row, 4);
        arm->device = sql_json(store, row, 5);
        replace_json(&arm->details, sql_json(store, row, 6));
    }
}

static void read_runs(struct store *store, struct trial *trial, int64_t key)
{
    sqlite3_stmt *row =
        sql_query(store,
                  "SELECT id, metric, unit, better = 'higher', judged, exact, self_reported,"
                  " min_speedup, max_regression_pct FROM runs WHERE trial_key = ?"
                  " ORDER BY position",
                  "k", key);
    while (sql_next_row(store, row)) {
        struct run *run = trial_add_run(trial, (const char *)sqlite3_column_text(row, 1),
                                        (const char *)sqlite3_column_text(row, 2));
        sql_copy_text(run->id, sizeof run->id, row, 0);
        run->higher_is_better = sqlite3_column_int(row, 3);
        run->judged = sqlite3_column_int(row, 4);
        run->exact = sqlite3_column_int(row, 5);
        run->self_reported = sqlite3_column_int(row, 6);
        run->gate = (struct gate){sql_number(row, 7), sql_number(row, 8)};
    }
}

static void read_blocks(struct store *store, struct trial *trial, int64_t key)
{
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT number, mirrored, set_aside, readings FROM blocks"
                                  " WHERE trial_key = ? ORDER BY sequence",
                                  "k", key);
    while (sql_next_row(store, row)) {
        struct block *block = trial_add_block(trial, (unsigned)sqlite3_column_int(row, 0),
                                              sqlite3_column_int(row, 1));
        block->set_aside = sql_text(row, 2);
        block->readings = sql_json(store, row, 3);
    }
}

static void read_samples(struct store *store, struct trial *trial, int64_t key)
{
    sqlite3_stmt *row =
        sql_query(store,
                  "SELECT runs.position, block_sequence, samples.position, value, resolution"
                  " FROM runs JOIN samples ON run_key = runs.key WHERE trial_key = ?",
                  "k", key);
    while (sql_next_row(store, row)) {
        size_t run = (size_t)sqlite3_column_int64(row, 0);
        size_t block = (size_t)sqlite3_column_int64(row, 1);
        unsigned position = (unsigned)sqlite3_column_int(row, 2);
        if (run >= trial->run_count || block >= trial->block_count ||
            position >= BLOCK_EXECUTIONS) {
            sql_fail(store, "a sample belongs to no block; restore a backup");
        } else {
            block_samples_at(trial, &trial->blocks[block], position)[run] =
                (struct sample){sql_number(row, 3), sql_number(row, 4)};
        }
    }
}

/* From one snapshot, since another process may be adding blocks. */
static struct trial *load_trial(struct store *store, int64_t key)
{
    struct trial *trial = trial_new(NULL, &(struct plan){0});
    sqlite3_exec(store->db, "SAVEPOINT snapshot", NULL, NULL, NULL);
    read_trial(store, trial, key);
    read_arms(store, trial, key);
    read_runs(store, trial, key);
    read_blocks(store, trial, key);
    read_samples(store, trial, key);
    sqlite3_exec(store->db, "RELEASE snapshot", NULL, NULL, NULL);
    if (store->failed) {
        trial_free(trial);
        return NULL;
    }
    return trial;
}

int store_load_run(struct store *store, struct trial **trial, size_t *run, const char *id_prefix,
                   struct error *error)
{
    *trial = NULL;
    int matches = 0;
    int64_t trial_key = 0;
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT trial_key, position FROM runs"
                                  " WHERE id >= lower(?1) AND id < lower(?1) || '~' LIMIT 2",
                                  "t", id_prefix);
    for (; sql_next_row(store, row); matches++) {
        trial_key = sqlite3_column_int64(row, 0);
        *run = (size_t)sqlite3_column_int64(row, 1);
    }
    if (!store->failed && (matches == 0 || *id_prefix == '\0')) {
        return fail(error, "no run in %s starts with '%.80s'; abbench list shows the ids",
                    store->path, id_prefix);
    }
    if (matches > 1) {
        return fail(error, "several runs start with '%.80s'; give more of the id", id_prefix);
    }
    *trial = load_trial(store, trial_key);
    return sql_outcome(store, error);
}

static int64_t next_uncached_trial(struct store *store, int64_t after)
{
    return sql_run(store,
                   "SELECT min(trial_key) FROM runs JOIN trials ON trials.key = trial_key"
                   " WHERE trial_key > ? AND state = 'done'"
                   " AND NOT EXISTS (SELECT 1 FROM verdicts WHERE run_key = runs.key)",
                   "k", after);
}

static int rebuild_verdict_cache(struct store *store, struct error *error)
{
    int64_t key = next_uncached_trial(store, 0);
    if (key == 0) {
        return sql_outcome(store, error);
    }
    sql_begin_write(store);
    for (; key != 0; key = next_uncached_trial(store, key)) {
        struct trial *trial = load_trial(store, key);
        if (trial) {
            cache_verdicts(store, trial);
        }
        trial_free(trial);
    }
    return sql_end_write(store, error);
}

int store_list_runs(struct store *store, id_text **ids, size_t *count,
                    const struct run_filter *filter, struct error *error)
{
    *ids = NULL;
    *count = 0;
    if (filter->verdict && rebuild_verdict_cache(store, error) < 0) {
        return -1;
    }
    sqlite3_stmt *row = sql_query(
        store,
        "SELECT runs.id FROM trials JOIN runs ON trial_key = trials.key"
        " LEFT JOIN verdicts ON run_key = runs.key"
        " WHERE (?1 IS NULL OR benchmark = ?1) AND (?2 IS NULL OR verdict = ?2)"
        " AND (?3 OR judged) ORDER BY trials.key DESC, position LIMIT ?4",
        "ttii", filter->benchmark, filter->verdict, filter->with_unjudged, (int)filter->limit);
    while (sql_next_row(store, row)) {
        sql_copy_text(APPEND(*ids, *count), sizeof **ids, row, 0);
    }
    return sql_outcome(store, error);
}
