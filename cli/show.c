#include "cli/commands.h"
#include "cli/database.h"
#include "cli/output.h"
#include "core/report.h"
#include "core/run_json.h"

static int run(const struct arguments *arguments, struct error *error)
{
    struct store *store = NULL;
    struct trial *trial = NULL;
    size_t shown = 0;
    if (database_open(&store, arguments, STORE_EXISTING, error) < 0) {
        return -1;
    }
    int status = store_load_run(store, &trial, &shown, arguments->operands[0], error);
    store_close(store);
    if (status == 0 && option_value(arguments, "json")) {
        output_json(json_pack("{s[o]}", "runs", run_to_json(trial, shown, RUN_IN_FULL)));
    } else if (status == 0) {
        report_write_text(stdout, trial, shown);
    }
    trial_free(trial);
    return status;
}

const struct command show_command = {
    .name = "show",
    .operand_names = "RUN",
    .summary = "Show a stored run, given its id or a unique start of it",
    .min_operands = 1,
    .max_operands = 1,
    .shared_options = TAKES_DB | TAKES_JSON,
    .run = run,
};
