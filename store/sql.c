#include "store/sql.h"

#include "core/memory.h"
#include "store/lock.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void sql_fail(struct store *store, const char *why)
{
    if (!store->failed) {
        store->failed = true;
        error_set(&store->failure, NULL, "database %s: %s", store->path, why);
    }
}

static const char *advice(int code)
{
    switch (code) {
    case SQLITE_NOTADB:
        return "; name another file with --db";
    case SQLITE_CORRUPT:
        return "; restore a backup, or name another file with --db";
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return "; check that the disk has room and is not a network file system";
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
        return "; it must be a file in a folder that you can write to";
    case SQLITE_BUSY:
        return "; close the other program that has it open";
    default:
        return "";
    }
}

static void check(struct store *store, int code)
{
    if (code != SQLITE_OK && code != SQLITE_DONE) {
        char *why = format_text("%s%s", sqlite3_errmsg(store->db), advice(code));
        sql_fail(store, why);
        free(why);
    }
}

static int bind_next(sqlite3_stmt *statement, int index, char type, va_list *arguments)
{
    switch (type) {
    case 't':
        return sqlite3_bind_text(statement, index, va_arg(*arguments, const char *), -1,
                                 SQLITE_TRANSIENT);
    case 'j': {
        const json_t *json = va_arg(*arguments, const json_t *);
        char *text = json ? require_memory(json_dumps(json, JSON_COMPACT)) : NULL;
        return sqlite3_bind_text(statement, index, text, -1, free);
    }
    case 'i':
        return sqlite3_bind_int(statement, index, va_arg(*arguments, int));
    case 'k':
        return sqlite3_bind_int64(statement, index, va_arg(*arguments, int64_t));
    default:
        return sqlite3_bind_double(statement, index, va_arg(*arguments, double));
    }
}

sqlite3_stmt *sql_query(struct store *store, const char *sql, const char *types, ...)
{
    sqlite3_stmt *statement = NULL;
    if (!store->failed) {
        check(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL));
    }
    va_list arguments;
    va_start(arguments, types);
    for (int i = 0; types[i] && !store->failed; i++) {
        check(store, bind_next(statement, i + 1, types[i], &arguments));
    }
    va_end(arguments);
    return statement;
}

bool sql_next_row(struct store *store, sqlite3_stmt *statement)
{
    int code = store->failed ? SQLITE_DONE : sqlite3_step(statement);
    if (code == SQLITE_ROW) {
        return true;
    }
    check(store, code);
    sqlite3_finalize(statement);
    return false;
}

int64_t sql_finish(struct store *store, sqlite3_stmt *statement)
{
    int64_t value = 0;
    while (sql_next_row(store, statement)) {
        value = sqlite3_column_int64(statement, 0);
    }
    return value;
}

void sql_script(struct store *store, const char *sql)
{
    if (!store->failed) {
        check(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
    }
}

char *sql_text(sqlite3_stmt *row, int column)
{
    return copy_text((const char *)sqlite3_column_text(row, column));
}

void sql_copy_text(char *text, size_t size, sqlite3_stmt *row, int column)
{
    const char *stored = (const char *)sqlite3_column_text(row, column);
    snprintf(text, size, "%s", stored ? stored : "");
}

json_t *sql_json(struct store *store, sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    json_t *json = text ? json_loads(text, 0, NULL) : NULL;
    if (text && !json) {
        sql_fail(store, "a JSON column is damaged; restore a backup");
    }
    return json;
}

double sql_number(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN
                                                           : sqlite3_column_double(row, column);
}

int sql_outcome(struct store *store, struct error *error)
{
    bool failed = store->failed;
    store->failed = false;
    return failed ? fail(error, "%s", store->failure.message) : 0;
}

void sql_begin_write(struct store *store)
{
    if (store->lock_fd >= 0 && !lock_take(store->lock_fd, LOCK_WRITE_TURN)) {
        sql_fail(store, "its lock file cannot be locked; keep it on a local file system");
    }
    sql_script(store, "BEGIN IMMEDIATE");
}

int sql_end_write(struct store *store, struct error *error)
{
    sql_script(store, "COMMIT");
    if (store->failed) {
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    }
    if (store->lock_fd >= 0) {
        lock_release(store->lock_fd, LOCK_WRITE_TURN);
    }
    return sql_outcome(store, error);
}
