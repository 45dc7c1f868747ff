/* The connection, and the few helpers that all of the store's SQL goes through. */
#ifndef STORE_SQL_H
#define STORE_SQL_H

#include "store/store.h"

#include <sqlite3.h>

struct store {
    sqlite3 *db;
    char *path;
    int lock_fd; /* -1 where nothing can be written */
    /* The first failure since sql_outcome(). After one, statements do nothing. */
    bool failed;
    struct error failure;
};

/*
 * `types` has a letter per parameter: t text, j json_t, i int, k int64_t, d double. A NULL pointer
 * or a NAN binds NULL. Step through the result with sql_next_row().
 */
sqlite3_stmt *sql_query(struct store *store, const char *sql, const char *types, ...);

/* Finalises the statement when it returns false. */
bool sql_next_row(struct store *store, sqlite3_stmt *statement);

/* Runs a statement to its end. Returns its last row's first column as an integer, or 0. */
int64_t sql_finish(struct store *store, sqlite3_stmt *statement);
#define sql_run(store, ...) sql_finish(store, sql_query(store, __VA_ARGS__))

void sql_script(struct store *store, const char *sql);

/* NULL, or NAN, for SQL's NULL. The caller owns the results. */
char *sql_text(sqlite3_stmt *row, int column);
json_t *sql_json(struct store *store, sqlite3_stmt *row, int column);
double sql_number(sqlite3_stmt *row, int column);
void sql_copy_text(char *text, size_t size, sqlite3_stmt *row, int column);

void sql_fail(struct store *store, const char *why);

/* Reports and clears the failure, if there was one. */
int sql_outcome(struct store *store, struct error *error);

/* Waits for this process's turn to write. */
void sql_begin_write(struct store *store);

/* Commits, or rolls back after a failure; then sql_outcome(). */
int sql_end_write(struct store *store, struct error *error);

#define SQL_NOW "strftime('%Y-%m-%dT%H:%M:%fZ', 'now')"

/* Inside a write, for a trial that is done. */
void cache_verdicts(struct store *store, const struct trial *trial);

#endif
