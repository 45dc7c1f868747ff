/* Opening: refusing what is not ours, migrating, and tidying up after dead processes. */
#include "core/memory.h"
#include "schema/migrations.h"
#include "store/lock.h"
#include "store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x61626261 /* "abba" */, BUSY_TIMEOUT_MS = 30000 };

/* Reads only, so that a refused file stays as it was. Returns the version. */
static int check_identity(struct store *store)
{
    sql_script(store, "SAVEPOINT identity");
    int64_t application = sql_run(store, "PRAGMA application_id", "");
    int64_t version = sql_run(store, "PRAGMA user_version", "");
    int64_t objects = sql_run(store, "SELECT count(*) FROM sqlite_schema", "");
    sql_script(store, "RELEASE identity");
    if (application != APPLICATION_ID && (application != 0 || version != 0 || objects != 0)) {
        sql_fail(store, "it belongs to another program; name another file with --db");
    } else if (version > schema_version || version < 0) {
        char *why = format_text("a newer abbench wrote it (format %lld; this one reads up to %d); "
                                "upgrade abbench, or name another file with --db",
                                (long long)version, schema_version);
        sql_fail(store, why);
        free(why);
    }
    return (int)version;
}

/* Closing would otherwise fold a waiting log into the file. */
static void keep_untouched(struct store *store)
{
    struct stat log;
    const char *log_path = sqlite3_filename_wal(store_file(store));
    if (log_path && stat(log_path, &log) == 0 && log.st_size > 0) {
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    }
}

static int migrate(struct store *store, struct error *error)
{
    sql_begin_write(store);
    /* Read again: another process may have had the turn first. */
    for (int version = check_identity(store); version < schema_version && !store->failed;) {
        sql_script(store, schema_migrations[version++]);
        char *stamp = format_text("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                  APPLICATION_ID, version);
        sql_script(store, stamp);
        free(stamp);
    }
    return sql_end_write(store, error);
}

/* Returns 0 when there are no more. */
static int64_t next_dead_attempt(struct store *store, int64_t after)
{
    do {
        after = sql_run(store,
                        "SELECT min(attempt_key) FROM trials JOIN attempts"
                        " ON attempts.key = attempt_key"
                        " WHERE state = 'running' AND holds_lock AND attempt_key > ?",
                        "k", after);
    } while (after != 0 && lock_is_held_elsewhere(store->lock_fd, after));
    return after;
}

static int mark_dead_attempts(struct store *store, struct error *error)
{
    for (int64_t key = 0; (key = next_dead_attempt(store, key)) != 0;) {
        sql_begin_write(store);
        sql_run(store,
                "UPDATE trials SET state = 'interrupted', stop_reason = '" STOP_INTERRUPTED "',"
                " finished_at = coalesce((SELECT max(blocks.finished_at) FROM blocks"
                "                         WHERE trial_key = trials.key), started_at)"
                " WHERE state = 'running' AND attempt_key = ?",
                "k", key);
        if (sql_end_write(store, error) < 0) {
            return -1;
        }
    }
    return sql_outcome(store, error);
}

/* Named after the resolved path, so that every way to reach the database finds the same lock. */
static void open_lock_file(struct store *store)
{
    char *path = format_text("%s.lock", store_file(store));
    store->lock_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (store->lock_fd < 0 || !lock_take(store->lock_fd, LOCK_WRITE_TURN)) {
        char *why = format_text("cannot lock %s: %s; use a local folder that you can write to",
                                path, strerror(errno));
        sql_fail(store, why);
        free(why);
    }
    free(path);
}

/* SQLite gives names such as "file:x" and ":memory:" meanings of their own. */
static char *plain_file_name(const char *path)
{
    return format_text("%s%s", *path == '/' ? "" : "./", path);
}

/* A copy on read-only media: nobody can be writing, and there is no room for a log's index. */
static char *unchanging_file_name(const char *path)
{
    char *name = allocate(3 * strlen(path) + sizeof "file:?immutable=1", 1);
    char *end = stpcpy(name, "file:");
    for (; *path; path++) {
        end += snprintf(end, sizeof "%ff", "%%%02x", (unsigned char)*path);
    }
    stpcpy(end, "?immutable=1");
    return name;
}

static bool is_unchanging(const char *path)
{
    char *log = format_text("%s-wal", path);
    bool unchanging = access(path, W_OK) != 0 && access(log, F_OK) != 0;
    free(log);
    return unchanging;
}

static int open_connection(struct store *store, enum store_mode mode, struct error *error)
{
    bool absent = mode == STORE_EXISTING && access(store->path, F_OK) != 0 && errno == ENOENT;
    char *name = absent ? copy_text(":memory:")
                 : mode == STORE_EXISTING && is_unchanging(store->path)
                     ? unchanging_file_name(store->path)
                     : plain_file_name(store->path);
    int code = sqlite3_open_v2(name, &store->db,
                               SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI, NULL);
    free(name);
    if (code != SQLITE_OK) {
        return fail(error, "cannot open the database %s: %s; name a writable file with --db",
                    store->path, strerror(sqlite3_system_errno(store->db)));
    }
    sqlite3_busy_timeout(store->db, BUSY_TIMEOUT_MS);
    return 0;
}

static int prepare(struct store *store, enum store_mode mode, struct error *error)
{
    int version = check_identity(store);
    if (store->failed) {
        keep_untouched(store);
        return sql_outcome(store, error);
    }
    bool on_disk = *store_file(store) != '\0';
    bool read_only = sqlite3_db_readonly(store->db, "main") == 1;
    if (read_only && (mode == STORE_CREATE || version < schema_version)) {
        return fail(error, "the database %s is read-only; make it writable, or use a copy",
                    store->path);
    }
    if (on_disk && !read_only) {
        open_lock_file(store);
        sql_script(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
        lock_release(store->lock_fd, LOCK_WRITE_TURN);
    }
    sql_script(store, "PRAGMA foreign_keys = ON");
    if (version < schema_version && migrate(store, error) < 0) {
        return -1;
    }
    return store->lock_fd >= 0 ? mark_dead_attempts(store, error) : sql_outcome(store, error);
}

int store_open(struct store **store, const char *path, enum store_mode mode, struct error *error)
{
    *store = allocate(1, sizeof **store);
    (*store)->path = copy_text(path);
    (*store)->lock_fd = -1;
    if (open_connection(*store, mode, error) < 0 || prepare(*store, mode, error) < 0) {
        store_close(*store);
        *store = NULL;
        return -1;
    }
    return 0;
}

const char *store_file(const struct store *store)
{
    return sqlite3_db_filename(store->db, "main");
}

void store_close(struct store *store)
{
    if (!store) {
        return;
    }
    /* The last connection to close runs a checkpoint. */
    if (store->lock_fd >= 0) {
        lock_take(store->lock_fd, LOCK_WRITE_TURN);
    }
    sqlite3_close(store->db);
    if (store->lock_fd >= 0) {
        close(store->lock_fd);
    }
    free(store->path);
    free(store);
}
