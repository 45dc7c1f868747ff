#include "cli/commands.h"
#include "cli/measuring.h"
#include "cli/place.h"
#include "runner/benchmark_arms.h"

#include <string.h>

/* `prefix` is "a_" or "b_" for one arm's options. */
static int apply_settings(const struct setting *table, void *owner, const char *prefix,
                          const struct arguments *arguments, struct error *error)
{
    for (const struct setting *setting = table; setting->key; setting++) {
        struct phrase name = phrase_of("%s%s", prefix, setting->key);
        size_t cursor = 0;
        for (const char *value; (value = option_next(arguments, name.text, &cursor));) {
            if (setting_apply(setting, owner, *value ? value : "true", error) < 0) {
                return option_blame(name.text, error);
            }
        }
    }
    return 0;
}

static int read_benchmark(struct benchmark *benchmark, const struct arguments *arguments,
                          struct error *error)
{
    for (int side = 0; side < SIDES; side++) {
        const char *command = arguments->operands[side];
        if (command[strspn(command, " \t\n")] == '\0') {
            return fail(error, "command %c is empty; give each command in quotes",
                        side_letter(side));
        }
        benchmark->arms[side].run = copy_text(command);
        if (apply_settings(arm_settings_table, &benchmark->arms[side],
                           phrase_of("%s_", side_names[side]).text, arguments, error) < 0) {
            return -1;
        }
    }
    if (apply_settings(arm_settings_table, &benchmark->both, "", arguments, error) < 0 ||
        apply_settings(benchmark_settings_table, benchmark, "", arguments, error) < 0) {
        return -1;
    }
    return benchmark_check(benchmark, error);
}

/* In a sandbox each arm gets an empty folder. Otherwise both run in the current one. */
static int open_place(struct place *place, const struct store *store, struct error *error)
{
    if (place->is_sandboxed && (place_open(place, store, NULL, error) < 0 ||
                                workspace_hand_over(&place->workspace, TREE_BASE, error) < 0 ||
                                workspace_hand_over(&place->workspace, TREE_HEAD, error) < 0)) {
        return -1;
    }
    return 0;
}

static int measure(struct attempt *attempt, struct place *place, const struct benchmark *benchmark,
                   const struct arguments *arguments, struct error *error)
{
    const struct placement placement = {
        benchmark, &place->workspace, {TREE_BASE, TREE_HEAD}, TREE_BASE};
    struct plan plan = benchmark_plan(benchmark);
    struct trial *trial = NULL;
    struct arm arms[SIDES] = {0};
    int status = -1;
    if (measuring_apply_options(&plan, arguments, error) == 0 &&
        place_read_options(place, arguments, error) == 0 &&
        measuring_begin(attempt, arguments, error) == 0 &&
        open_place(place, attempt->store, error) == 0 &&
        benchmark_new_trial(&trial, benchmark, &plan, error) == 0 &&
        benchmark_open_arms(arms, trial, &placement, error) == 0) {
        status = attempt_measure(attempt, trial, arms, error);
    } else {
        trial_free(trial);
    }
    arms_close(arms);
    return status;
}

static int run(const struct arguments *arguments, struct error *error)
{
    const char *name = option_value(arguments, "name");
    struct plan plan = measuring_default_plan();
    struct benchmark benchmark;
    struct attempt attempt = {0};
    struct place place = {0};
    benchmark_init(&benchmark, name ? name : "compare", &plan);
    int status = read_benchmark(&benchmark, arguments, error) < 0
                     ? -1
                     : measure(&attempt, &place, &benchmark, arguments, error);
    place_close(&place);
    benchmark_free(&benchmark);
    return measuring_end(&attempt, arguments, status, error);
}

static const struct option options[] = {
    {"name", "NAME", "store the runs under this benchmark name"},
    {"a_env", "K=V", "--env for A alone"},
    {"b_env", "K=V", "--env for B alone"},
    {"a_setup", "CMD", "--setup for A alone"},
    {"b_setup", "CMD", "--setup for B alone"},
    {"a_prepare", "CMD", "--prepare for A alone"},
    {"b_prepare", "CMD", "--prepare for B alone"},
    {"a_require_gpu", NULL, "invalid unless A is seen on a GPU"},
    {0},
};

const struct command compare_command = {
    .name = "compare",
    .operand_names = "'CMD A' 'CMD B'",
    .summary = "Time two commands against each other",
    .min_operands = SIDES,
    .max_operands = SIDES,
    .shared_options = MEASURES | TAKES_SANDBOX | TAKES_BENCHMARK,
    .options = options,
    .run = run,
};
