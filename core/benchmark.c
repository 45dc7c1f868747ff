#include "core/benchmark.h"

#include "core/parse.h"
#include "core/pattern.h"
#include "core/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ARM(field) offsetof(struct arm_settings, field)
#define OWN(field) offsetof(struct benchmark, field)

const struct setting arm_settings_table[] = {
    {"run", "CMD", NULL, SETTING_TEXT, ARM(run)},
    {"backend", "BACKEND", NULL, SETTING_TEXT, ARM(backend)},
    {"setup", "CMD", "run once for each arm, untimed", SETTING_TEXT, ARM(setup)},
    {"prepare", "CMD", "run before every execution, untimed", SETTING_TEXT, ARM(prepare)},
    {"env", "K=V", "set a variable; may be repeated", SETTING_VARIABLES, ARM(env)},
    {"require_gpu", NULL, "invalid unless B is seen on a GPU", SETTING_FLAG, ARM(require_gpu)},
    {0},
};

const struct setting benchmark_settings_table[] = {
    {"workload", "NAME", NULL, SETTING_TEXT, OWN(workload)},
    {"default", NULL, NULL, SETTING_FLAG, OWN(is_default)},
    {"metric", "time|cpu_time|peak_memory", "what to judge (default time)", SETTING_CHOICE,
     OWN(metric)},
    {"extract", "REGEX", "judge the number that the command prints in ( )", SETTING_PATTERN,
     OWN(extract)},
    {"unit", "UNIT", "of that number", SETTING_TEXT, OWN(unit)},
    {"better", "lower|higher", "for that number (default lower)", SETTING_CHOICE, OWN(better)},
    {"exact", NULL, "that number is a count without noise", SETTING_FLAG, OWN(exact)},
    {"fail_on", "REGEX", "invalid if a line matches", SETTING_PATTERN, OWN(fail_on)},
    {"expect", "REGEX", "invalid unless a line matches", SETTING_PATTERN, OWN(expect)},
    {"check", "CMD", "verifies each execution; gets its stdout as stdin", SETTING_TEXT, OWN(check)},
    {"same_output", NULL, "invalid unless the arms' outputs agree", SETTING_FLAG, OWN(same_output)},
    {"output", "FILE", "compare this file, not stdout; may be repeated", SETTING_FILES,
     OWN(outputs)},
    {"reference", "FILE", "compare each arm's output with this file", SETTING_TEXT, OWN(reference)},
    {"atol", "X", "compare as floats, allowing this absolute error", SETTING_NUMBER,
     OWN(tolerance.atol)},
    {"rtol", "X", "compare as floats, allowing this relative error", SETTING_NUMBER,
     OWN(tolerance.rtol)},
    {"float_format", "auto|npy|f32|f64|text", "of the output", SETTING_CHOICE, OWN(float_format)},
    {0},
};

int variables_add(json_t **variables, const char *assignment, struct error *error)
{
    size_t length = strspn(assignment, NAME_CHARACTERS);
    json_t *value =
        length && assignment[length] == '=' ? json_string(assignment + length + 1) : NULL;
    if (!value) {
        return fail(error,
                    "'%.80s' is not NAME=VALUE in UTF-8, with a name of letters, digits and _",
                    assignment);
    }
    char *name = format_text("%.*s", (int)length, assignment);
    *variables = *variables ? *variables : json_object();
    json_object_set_new(*variables, name, value);
    free(name);
    return 0;
}

static int check_text(const struct setting *setting, const char *text, struct error *error)
{
    if (text[strspn(text, " \t\r\n")] == '\0') {
        return fail(error, "it is empty; give it a value or leave it out");
    }
    if (setting->kind == SETTING_PATTERN) {
        struct pattern *pattern = NULL;
        int status = pattern_compile(&pattern, text, error);
        pattern_free(pattern);
        return status;
    }
    if (setting->kind == SETTING_CHOICE && !text_is_one_of(text, setting->value_name)) {
        return fail(error, "'%.80s' is not one of %s", text, setting->value_name);
    }
    return 0;
}

int setting_apply(const struct setting *setting, void *owner, const char *text, struct error *error)
{
    void *field = (char *)owner + setting->offset;
    if (check_text(setting, text, error) < 0) {
        return -1;
    }
    switch (setting->kind) {
    case SETTING_FLAG:
        return parse_boolean(field, text, error);
    case SETTING_NUMBER:
        return parse_number(field, text, error);
    case SETTING_VARIABLES:
        return variables_add(field, text, error);
    case SETTING_FILES:
        words_add(field, "%s", text);
        return 0;
    default:
        replace_text(field, text);
        return 0;
    }
}

void benchmark_init(struct benchmark *benchmark, const char *name, const struct plan *plan)
{
    *benchmark = (struct benchmark){
        .name = copy_text(name), .is_default = true, .plan = *plan, .tolerance = {NAN, NAN}};
}

static void free_settings(const struct setting *table, void *owner)
{
    for (const struct setting *setting = table; setting->key; setting++) {
        void *field = (char *)owner + setting->offset;
        if (setting->kind == SETTING_VARIABLES) {
            json_decref(*(json_t **)field);
        } else if (setting->kind == SETTING_FILES) {
            words_free(field);
        } else if (setting->kind != SETTING_FLAG && setting->kind != SETTING_NUMBER) {
            free(*(char **)field);
        }
    }
}

void benchmark_free(struct benchmark *benchmark)
{
    free_settings(benchmark_settings_table, benchmark);
    free_settings(arm_settings_table, &benchmark->both);
    free_settings(arm_settings_table, &benchmark->arms[SIDE_A]);
    free_settings(arm_settings_table, &benchmark->arms[SIDE_B]);
    for (size_t i = 0; i < benchmark->parameter_count; i++) {
        free(benchmark->parameters[i].name);
        free(benchmark->parameters[i].value);
        words_free(&benchmark->parameters[i].allowed);
    }
    free(benchmark->parameters);
    free(benchmark->name);
}

struct plan benchmark_plan(const struct benchmark *benchmark)
{
    struct plan plan = benchmark->plan;
    plan.pairs = benchmark->exact && plan.pairs == 0 ? BLOCK_PAIRS : plan.pairs;
    return plan;
}

struct arm_settings benchmark_arm(const struct benchmark *benchmark, enum side side)
{
    const struct arm_settings *own = &benchmark->arms[side];
    const struct arm_settings *both = &benchmark->both;
    /* A baseline is often the very thing that runs without the GPU. */
    return (struct arm_settings){own->run ? own->run : both->run,
                                 own->setup ? own->setup : both->setup,
                                 own->prepare ? own->prepare : both->prepare,
                                 own->backend ? own->backend : both->backend,
                                 NULL,
                                 own->require_gpu || (both->require_gpu && side == SIDE_B)};
}

json_t *benchmark_arm_env(const struct benchmark *benchmark, enum side side)
{
    json_t *env = json_object();
    json_object_update(env, benchmark->both.env);
    json_object_update(env, benchmark->arms[side].env);
    return env;
}

bool benchmark_compares_floats(const struct benchmark *benchmark)
{
    return !isnan(benchmark->tolerance.atol) || !isnan(benchmark->tolerance.rtol) ||
           benchmark->float_format;
}

bool benchmark_compares_outputs(const struct benchmark *benchmark)
{
    return benchmark->same_output || benchmark->outputs.count > 0 || benchmark->reference ||
           benchmark_compares_floats(benchmark);
}

static const char *arms_problem(const struct benchmark *benchmark)
{
    const char *problem = NULL;
    bool has_command[SIDES];
    for (int side = 0; side < SIDES; side++) {
        struct arm_settings arm = benchmark_arm(benchmark, side);
        bool needs_command = arm.setup || arm.prepare || benchmark->both.env ||
                             benchmark->arms[side].env || arm.require_gpu || benchmark->fail_on ||
                             benchmark->expect;
        has_command[side] = arm.run != NULL;
        if (!arm.run && !benchmark->workload) {
            problem =
                "it has nothing to time; give both arms a `run` command, or name a `workload`";
        } else if (arm.backend && !benchmark->workload) {
            problem = "`backend` is for a built-in `workload`; choose a command's with `env`";
        } else if (!arm.run && needs_command) {
            problem = "a built-in workload runs no command, so setup, prepare, env, require_gpu, "
                      "fail_on and expect do not apply; remove them";
        }
    }
    if (!problem && has_command[SIDE_A] != has_command[SIDE_B]) {
        return "only one arm has a `run` command; give one to both";
    }
    return problem;
}

static const char *problem_with(const struct benchmark *benchmark)
{
    if (benchmark->workload && (benchmark->metric || benchmark->extract || benchmark->check ||
                                benchmark_compares_outputs(benchmark))) {
        return "a built-in workload times and checks itself; remove the metric and output settings";
    }
    if (benchmark->extract && benchmark->metric) {
        return "extract and metric both say what to judge; keep one";
    }
    if (!benchmark->extract && (benchmark->unit || benchmark->better || benchmark->exact)) {
        return "unit, better and exact describe a printed number; add extract, or remove them";
    }
    if (benchmark->reference && benchmark->outputs.count > 1) {
        return "a reference stands for one output; name one, or use check";
    }
    return arms_problem(benchmark);
}

int benchmark_check(const struct benchmark *benchmark, struct error *error)
{
    const char *problem = problem_with(benchmark);
    return problem ? fail(error, "%s", problem) : 0;
}

struct parameter *benchmark_parameter(const struct benchmark *benchmark, const char *name)
{
    for (size_t i = 0; i < benchmark->parameter_count; i++) {
        if (strcasecmp(benchmark->parameters[i].name, name) == 0) {
            return &benchmark->parameters[i];
        }
    }
    return NULL;
}

int parameter_set(struct parameter *parameter, const char *value, struct error *error)
{
    struct choices choices = {.typed = value};
    bool allowed = parameter->allowed.count == 0;
    for (size_t i = 0; i < parameter->allowed.count; i++) {
        allowed |= strcmp(parameter->allowed.items[i], value) == 0;
        choices_add(&choices, parameter->allowed.items[i]);
    }
    if (!allowed) {
        return fail(error, "%s cannot be '%.80s'; use one of: %s", parameter->name, value,
                    choices.list);
    }
    replace_text(&parameter->value, value);
    return 0;
}
