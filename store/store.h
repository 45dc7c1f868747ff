/* The database. Every write is one transaction, on disk before the function returns. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "core/verdict.h"

struct store;

enum store_mode {
    STORE_CREATE,
    STORE_EXISTING /* a missing file reads as an empty database, and is not created */
};

/* Migrates an older database, and marks trials whose process has died as interrupted. */
int store_open(struct store **store, const char *path, enum store_mode mode, struct error *error);
void store_close(struct store *store);

/* The database's file, with links resolved. */
const char *store_file(const struct store *store);

/* Records the report and a first attempt that lasts until the store is closed. Sets their ids. */
int store_begin_report(struct store *store, struct report *report, struct error *error);

/* Records the trial as running, with its arms and runs. Sets their ids and trial->report. */
int store_begin_trial(struct store *store, const struct report *report, struct trial *trial,
                      struct error *error);

int store_add_last_block(struct store *store, const struct trial *trial, struct error *error);

/* Records how the trial ended, and what is known of its arms by now. */
int store_finish_trial(struct store *store, struct trial *trial, struct error *error);

/* Loads the whole trial of the one run whose id starts with `id_prefix`. */
int store_load_run(struct store *store, struct trial **trial, size_t *run, const char *id_prefix,
                   struct error *error);

struct run_filter {
    const char *benchmark; /* NULL for any */
    const char *verdict;   /* likewise */
    bool with_unjudged;
    unsigned limit;
};

/* Newest trial first. The caller frees *ids. */
int store_list_runs(struct store *store, id_text **ids, size_t *count,
                    const struct run_filter *filter, struct error *error);

#endif
