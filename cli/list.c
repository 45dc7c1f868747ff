#include "cli/commands.h"
#include "cli/database.h"
#include "cli/output.h"
#include "core/memory.h"
#include "core/run_json.h"
#include "core/table.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_LIMIT = 50, MAX_LIMIT = 100000, COLUMNS = 10 };

static const char *const headings[COLUMNS] = {
    "Run", "Started (UTC)", "Benchmark", "Metric", "A", "B", "Verdict", "Speedup", "Gate", "Pairs"};

static int read_filter(struct run_filter *filter, const struct arguments *arguments,
                       struct error *error)
{
    uint64_t limit = DEFAULT_LIMIT;
    if (option_integer(&limit, arguments, "limit", 1, MAX_LIMIT, error) < 0) {
        return -1;
    }
    *filter = (struct run_filter){option_value(arguments, "benchmark"),
                                  option_value(arguments, "verdict"),
                                  option_value(arguments, "all_metrics"), (unsigned)limit};
    if (!filter->verdict) {
        return 0;
    }
    struct choices choices = {.typed = filter->verdict};
    for (int kind = VERDICT_NONE + 1; kind < VERDICT_KINDS; kind++) {
        choices_add(&choices, verdict_names[kind]);
    }
    return choices.distance == 0 ? 0
                                 : fail(error, "--verdict: '%.80s' is no verdict; use one of: %s",
                                        filter->verdict, choices.list);
}

/* Whatever tells this arm from the other. */
static struct phrase arm_name(const struct arm_record *arm, const struct arm_record *other)
{
    if (arm->commit && other->commit && strcmp(arm->commit, other->commit) != 0) {
        return phrase_of("%.8s", arm->commit);
    }
    if (arm->command && other->command &&
        (!arm->backend || strcmp(arm->command, other->command) != 0)) {
        return phrase_of("%.24s", arm->command);
    }
    return phrase_of("%s", arm->backend ? arm->backend : "-");
}

static void fill_row(struct phrase *cells, const struct trial *trial, size_t run)
{
    struct verdict verdict = verdict_of(trial, run);
    const struct phrase row[COLUMNS] = {
        phrase_of("%.8s", trial->runs[run].id),
        phrase_of("%.10s %.5s", trial->started_at, trial->started_at + 11),
        phrase_of("%s", trial->benchmark),
        phrase_of("%s", trial->runs[run].metric),
        arm_name(&trial->arms[SIDE_A], &trial->arms[SIDE_B]),
        arm_name(&trial->arms[SIDE_B], &trial->arms[SIDE_A]),
        phrase_of("%s", phrase_outcome(trial, &verdict)),
        phrase_ratio(verdict.speedup.estimate),
        phrase_of("%s", verdict.gate == GATE_NONE ? "-" : gate_result_names[verdict.gate]),
        phrase_of("%zu", verdict.pairs),
    };
    memcpy(cells, row, sizeof row);
}

static int print_runs(struct store *store, id_text *ids, size_t count, bool json,
                      struct error *error)
{
    json_t *runs = json_array();
    struct phrase *cells = allocate(json ? 0 : count * COLUMNS, sizeof *cells);
    int status = 0;
    for (size_t i = 0; i < count && status == 0; i++) {
        struct trial *trial = NULL;
        size_t run = 0;
        status = store_load_run(store, &trial, &run, ids[i], error);
        if (status == 0 && json) {
            json_array_append_new(runs, run_to_json(trial, run, RUN_IN_LIST));
        } else if (status == 0) {
            fill_row(&cells[i * COLUMNS], trial, run);
        }
        trial_free(trial);
    }
    if (status == 0 && json) {
        output_json(json_pack("{sO}", "runs", runs));
    } else if (status == 0 && count > 0) {
        table_write(stdout, "", "lllllllrlr", headings, cells, count);
    } else if (status == 0) {
        output_message("no stored run matches; abbench run makes one");
    }
    json_decref(runs);
    free(cells);
    return status;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct run_filter filter;
    struct store *store = NULL;
    id_text *ids = NULL;
    size_t count = 0;
    int status = -1;
    if (read_filter(&filter, arguments, error) == 0 &&
        database_open(&store, arguments, STORE_EXISTING, error) == 0 &&
        store_list_runs(store, &ids, &count, &filter, error) == 0) {
        status = print_runs(store, ids, count, option_value(arguments, "json"), error);
    }
    free(ids);
    store_close(store);
    return status;
}

static const struct option options[] = {
    {"limit", "N", "show the newest N (default 50)"},
    {"benchmark", "NAME", "only this benchmark"},
    {"verdict", "VERDICT", "only faster, slower, same, inconclusive or invalid runs"},
    {"all_metrics", NULL, "also the metrics that only inform"},
    {0},
};

const struct command list_command = {
    .name = "list",
    .operand_names = "",
    .summary = "List stored runs, newest first",
    .shared_options = TAKES_DB | TAKES_JSON,
    .options = options,
    .run = run,
};
