/* Recording reports, trials and blocks. */
#include "store/lock.h"
#include "store/sql.h"

#include <math.h>
#include <stdio.h>

#define TRIAL_KEY "(SELECT key FROM trials WHERE id = ?1)"

/* Version 4: being random from the first digit, a short prefix is unique. */
static void new_id(char *id)
{
    unsigned char bytes[16];
    sqlite3_randomness(sizeof bytes, bytes);
    bytes[6] = 0x40 | (bytes[6] & 0x0f);
    bytes[8] = 0x80 | (bytes[8] & 0x3f);
    for (size_t i = 0; i < sizeof bytes; i++) {
        bool starts_group = i == 4 || i == 6 || i == 8 || i == 10;
        id += snprintf(id, sizeof "-ff", "%s%02x", starts_group ? "-" : "", bytes[i]);
    }
}

static void read_time(struct store *store, char *time)
{
    sqlite3_stmt *row = sql_query(store, "SELECT " SQL_NOW, "");
    while (sql_next_row(store, row)) {
        sql_copy_text(time, sizeof(time_text), row, 0);
    }
}

int store_begin_report(struct store *store, struct report *report, struct error *error)
{
    new_id(report->id);
    new_id(report->attempt_id);
    sql_begin_write(store);
    int64_t report_key =
        sql_run(store,
                "INSERT INTO reports (id, invocation, repository, base_commit, head_commit,"
                " suite_text, created_at) VALUES (?, ?, ?, ?, ?, ?, " SQL_NOW ") RETURNING key",
                "tttttt", report->id, report->invocation, report->repository, report->base,
                report->head, report->suite_text);
    int64_t attempt_key =
        sql_run(store,
                "INSERT INTO attempts (id, report_key, number, host, holds_lock, started_at)"
                " VALUES (?, ?, 1, ?, 1, " SQL_NOW ") RETURNING key",
                "tkj", report->attempt_id, report_key, report->host);
    if (!store->failed && !lock_take(store->lock_fd, attempt_key)) {
        sql_fail(store, "its lock file cannot be locked; keep it on a local file system");
    }
    return sql_end_write(store, error);
}

static void write_arms(struct store *store, const struct trial *trial)
{
    for (int side = 0; side < SIDES; side++) {
        const struct arm_record *arm = &trial->arms[side];
        sql_run(store,
                "REPLACE INTO arms (trial_key, side, commit_id, tree_id, command, backend, device,"
                " details) VALUES (" TRIAL_KEY ", ?, ?, ?, ?, ?, ?, ?)",
                "ttttttjj", trial->id, side_names[side], arm->commit, arm->tree, arm->command,
                arm->backend, arm->device, arm->details);
    }
}

int store_begin_trial(struct store *store, const struct report *report, struct trial *trial,
                      struct error *error)
{
    report_free(&trial->report);
    report_copy(&trial->report, report);
    new_id(trial->id);
    json_t *plan = plan_to_json(&trial->plan);
    sql_begin_write(store);
    read_time(store, trial->started_at);
    sql_run(store,
            "INSERT INTO trials (id, attempt_key, benchmark, parameters, plan, state, reasons,"
            " started_at)"
            " VALUES (?, (SELECT key FROM attempts WHERE id = ?), ?, ?, ?, 'running', '[]', ?)",
            "tttjjt", trial->id, report->attempt_id, trial->benchmark, trial->parameters, plan,
            trial->started_at);
    json_decref(plan);
    write_arms(store, trial);
    for (size_t i = 0; i < trial->run_count; i++) {
        struct run *run = &trial->runs[i];
        new_id(run->id);
        sql_run(store,
                "INSERT INTO runs (trial_key, id, position, metric, unit, better, judged, exact,"
                " self_reported, min_speedup, max_regression_pct)"
                " VALUES (" TRIAL_KEY ", ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                "ttitttiiidd", trial->id, run->id, (int)i, run->metric, run->unit,
                run->higher_is_better ? "higher" : "lower", run->judged, run->exact,
                run->self_reported, run->gate.min_speedup, run->gate.max_regression_pct);
    }
    return sql_end_write(store, error);
}

int store_add_last_block(struct store *store, const struct trial *trial, struct error *error)
{
    int sequence = (int)trial->block_count - 1;
    const struct block *block = &trial->blocks[sequence];
    sql_begin_write(store);
    sql_run(store,
            "INSERT INTO blocks (trial_key, sequence, number, mirrored, set_aside, readings,"
            " finished_at) VALUES (" TRIAL_KEY ", ?, ?, ?, ?, ?, " SQL_NOW ")",
            "tiiitj", trial->id, sequence, (int)block->number, block->mirrored, block->set_aside,
            block->readings);
    for (unsigned position = 0; position < BLOCK_EXECUTIONS; position++) {
        const struct sample *samples = block_samples_at(trial, block, position);
        for (size_t run = 0; run < trial->run_count; run++) {
            if (!isnan(samples[run].value)) {
                sql_run(store,
                        "INSERT INTO samples (run_key, block_sequence, position, value, resolution)"
                        " VALUES ((SELECT key FROM runs WHERE id = ?), ?, ?, ?, ?)",
                        "tiidd", trial->runs[run].id, sequence, (int)position, samples[run].value,
                        samples[run].resolution);
            }
        }
    }
    return sql_end_write(store, error);
}

void cache_verdicts(struct store *store, const struct trial *trial)
{
    for (size_t run = 0; run < trial->run_count; run++) {
        struct verdict verdict = verdict_of(trial, run);
        sql_run(store,
                "REPLACE INTO verdicts (run_key, verdict, gate, pairs, speedup, speedup_low,"
                " speedup_high) VALUES ((SELECT key FROM runs WHERE id = ?), ?, ?, ?, ?, ?, ?)",
                "tttiddd", trial->runs[run].id, verdict_names[verdict.kind],
                gate_result_names[verdict.gate], (int)verdict.pairs, verdict.speedup.estimate,
                verdict.speedup.low, verdict.speedup.high);
    }
}

int store_finish_trial(struct store *store, struct trial *trial, struct error *error)
{
    sql_begin_write(store);
    read_time(store, trial->finished_at);
    sql_run(store,
            "UPDATE trials SET state = ?2, stop_reason = ?3, reasons = ?4, machine = ?5,"
            " finished_at = ?6 WHERE id = ?1",
            "tttjjt", trial->id, trial_state_names[trial->state], trial->stop_reason,
            trial->reasons, trial->machine, trial->finished_at);
    write_arms(store, trial);
    if (trial->state == STATE_DONE) {
        cache_verdicts(store, trial);
    }
    return sql_end_write(store, error);
}
