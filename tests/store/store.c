#include "core/run_json.h"
#include "store/sql.h"
#include "tests/support/shell.h"
#include "tests/support/suites.h"
#include "tests/support/trials.h"

#include <unistd.h>

static struct store *open_store(void)
{
    struct store *store = NULL;
    assert_ok(store_open(&store, "a.db", STORE_CREATE, &error));
    return store;
}

static void run_sql(const char *sql)
{
    sqlite3 *db = NULL;
    ck_assert_int_eq(sqlite3_open("a.db", &db), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

/* Two metrics, a block set aside and rerun, a missing value, and text that is also SQL. */
static struct trial *record_trial(struct store *store, bool finish)
{
    struct report report = {.invocation = copy_text("abbench run"),
                            .host = json_pack("{si}", "cores", 2)};
    struct trial *trial = trial_with("pairs=16 max_regression=2");
    replace_text(&trial->benchmark, "x'); DROP TABLE runs; --");
    trial_add_run(trial, "throughput", "MB/s")->higher_is_better = true;
    trial->arms[SIDE_B].backend = copy_text("cuda");
    trial->arms[SIDE_B].device = json_pack("{ss}", "name", "a card");
    assert_ok(store_begin_report(store, &report, &error));
    assert_ok(store_begin_trial(store, &report, trial, &error));
    report_free(&report);
    for (int i = 0; i < 9; i++) {
        struct block *block = add_block(trial, 100.1 + i, 50 + i / 3.0);
        block->set_aside = i == 2 ? copy_text("another program used the device") : NULL;
        block->samples[0].resolution = 0.001;
        block_samples_at(trial, block, 3)[1].value = i == 2 ? NAN : 7;
        assert_ok(store_add_last_block(store, trial, &error));
    }
    if (finish) {
        assert_ok(store_finish_trial(store, trial, &error));
    }
    return trial;
}

static struct trial *load(const char *id)
{
    struct store *store = open_store();
    struct trial *trial = NULL;
    size_t run = 0;
    assert_ok(store_load_run(store, &trial, &run, id, &error));
    ck_assert_mem_eq(trial->runs[run].id, id, strlen(id));
    store_close(store);
    return trial;
}

static size_t count_runs(struct store *store, const char *verdict, bool with_unjudged)
{
    id_text *ids = NULL;
    size_t count = 0;
    const struct run_filter filter = {NULL, verdict, with_unjudged, 1000};
    assert_ok(store_list_runs(store, &ids, &count, &filter, &error));
    free(ids);
    return count;
}

START_TEST(a_trial_with_two_metrics_and_a_set_aside_block_comes_back_whole)
{
    struct store *store = open_store();
    struct trial *written = record_trial(store, true);
    store_close(store);
    for (size_t run = 0; run < 2; run++) {
        struct trial *read = load(phrase_of("%.8s", written->runs[run].id).text);
        json_t *before = run_to_json(written, run, RUN_IN_FULL);
        json_t *after = run_to_json(read, run, RUN_IN_FULL);
        ck_assert(json_equal(before, after));
        ck_assert_uint_eq(json_array_size(at(after, "samples")), 36);
        ck_assert_double_eq(number_at(after, "pairs"), 16);
        assert_has(text_at(after, "samples.8.set_aside"), "another program");
        ck_assert(number_at(after, "samples.8.block") == 2 &&
                  number_at(after, "samples.12.block") == 2);
        json_decref(before);
        json_decref(after);
        trial_free(read);
    }
    trial_free(written);
}
END_TEST

START_TEST(it_uses_wal_and_full_sync_and_guards_samples)
{
    struct store *store = open_store();
    trial_free(record_trial(store, true));
    ck_assert_int_eq(sql_run(store, "SELECT journal_mode = 'wal' FROM pragma_journal_mode", ""), 1);
    ck_assert_int_eq(sql_run(store, "PRAGMA synchronous", ""), 2);
    sql_script(store, "UPDATE samples SET value = 1");
    assert_fails(sql_outcome(store, &error), "never changed");
    sql_script(store, "DELETE FROM samples");
    assert_fails(sql_outcome(store, &error), "never deleted");
    store_close(store);
}
END_TEST

START_TEST(a_trial_is_running_only_while_its_store_is_open)
{
    struct store *store = open_store();
    struct trial *trial = record_trial(store, false);
    struct trial *seen = load(trial->runs[0].id);
    ck_assert_int_eq(seen->state, STATE_RUNNING);
    trial_free(seen);
    store_close(store);
    seen = load(trial->runs[0].id);
    ck_assert_int_eq(seen->state, STATE_INTERRUPTED);
    ck_assert_uint_eq(seen->block_count, 9);
    trial_free(seen);
    trial_free(trial);
}
END_TEST

START_TEST(the_verdict_cache_is_rebuilt)
{
    struct store *store = open_store();
    trial_free(record_trial(store, true));
    run_sql("DELETE FROM verdicts");
    ck_assert_uint_eq(count_runs(store, "faster", false), 1);
    ck_assert_uint_eq(count_runs(store, "same", false), 0);
    ck_assert_uint_eq(count_runs(store, NULL, true), 2);
    store_close(store);
}
END_TEST

START_TEST(a_prefix_must_name_one_run)
{
    struct store *store = open_store();
    struct trial *trial = record_trial(store, true);
    run_sql("UPDATE runs SET id = 'abc' || position");
    trial_free(trial);
    size_t run = 0;
    assert_fails(store_load_run(store, &trial, &run, "abc", &error), "several runs");
    assert_fails(store_load_run(store, &trial, &run, "%", &error), "no run");
    assert_fails(store_load_run(store, &trial, &run, "", &error), "no run");
    assert_ok(store_load_run(store, &trial, &run, "ABC1", &error));
    ck_assert_uint_eq(run, 1);
    trial_free(trial);
    store_close(store);
}
END_TEST

START_TEST(processes_create_and_write_one_database_together)
{
    enum { WRITERS = 6 };
    pid_t writers[WRITERS];
    for (int i = 0; i < WRITERS; i++) {
        if ((writers[i] = fork()) == 0) {
            struct store *store = open_store();
            trial_free(record_trial(store, true));
            store_close(store);
            _exit(0);
        }
    }
    for (int i = 0; i < WRITERS; i++) {
        ck_assert_int_eq(sh_wait(writers[i]), 0);
    }
    struct store *store = open_store();
    ck_assert_uint_eq(count_runs(store, "faster", false), WRITERS);
    ck_assert_int_eq(sql_run(store, "SELECT count(*) FROM samples", ""), (int64_t)WRITERS * 71);
    ck_assert_int_eq(
        sql_run(store, "SELECT integrity_check = 'ok' FROM pragma_integrity_check", ""), 1);
    store_close(store);
}
END_TEST

static void assert_refused_untouched(const char *words)
{
    struct store *store = NULL;
    assert_exits(0, "rm -f a.db.lock a.db-shm; cksum a.db* > before");
    assert_fails(store_open(&store, "a.db", STORE_CREATE, &error), words);
    assert_exits(0, "rm -f a.db-shm; cksum a.db* | diff before -");
}

START_TEST(a_newer_database_is_refused_untouched)
{
    store_close(open_store());
    run_sql("PRAGMA user_version = 1000");
    assert_refused_untouched("a newer abbench wrote it (format 1000");
}
END_TEST

START_TEST(a_newer_version_that_is_only_in_the_log_is_refused_untouched)
{
    struct store *store = open_store();
    sql_script(store, "PRAGMA user_version = 1000");
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    store_close(store);
    assert_exits(0, "test -s a.db-wal");
    assert_refused_untouched("upgrade abbench");
}
END_TEST

START_TEST(other_files_are_refused_untouched)
{
    run_sql("CREATE TABLE recipes (name)");
    assert_refused_untouched("belongs to another program");
    write_file("a.db",
               "These are somebody's notes, and long enough to be mistaken for a header.\n");
    assert_refused_untouched("not a database");
}
END_TEST

void add_store_tests(Suite *suite)
{
    ADD_TESTS(suite, "data", a_trial_with_two_metrics_and_a_set_aside_block_comes_back_whole,
              it_uses_wal_and_full_sync_and_guards_samples,
              a_trial_is_running_only_while_its_store_is_open, the_verdict_cache_is_rebuilt,
              a_prefix_must_name_one_run, processes_create_and_write_one_database_together);
    ADD_TESTS(suite, "refusal", a_newer_database_is_refused_untouched,
              a_newer_version_that_is_only_in_the_log_is_refused_untouched,
              other_files_are_refused_untouched);
}
