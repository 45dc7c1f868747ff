#include "core/suite.h"

#include "core/parse.h"
#include "core/yaml_file.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1, MAX_NAME_BYTES = 64, DEFAULT_BUILD_SECONDS = 7200, NOT_FOUND = 1 };

/* The keys that stand only at the top of the file. */
static const struct setting file_settings[] = {
    {"build", "CMD", NULL, SETTING_TEXT, offsetof(struct suite, build)},
    {"shared", "CMD", NULL, SETTING_TEXT, offsetof(struct suite, shared)},
    {"toolchain", "CMD", NULL, SETTING_TEXT, offsetof(struct suite, toolchain)},
    {"env", "K=V", NULL, SETTING_VARIABLES, offsetof(struct suite, env)},
    {"incremental", NULL, NULL, SETTING_FLAG, offsetof(struct suite, incremental)},
    {0},
};

struct target {
    const struct setting *setting;
    void *owner;
};

static bool is_key(const char *key, const struct yaml_entry *entry, struct choices *known)
{
    choices_add(known, key);
    return strcmp(entry->key, key) == 0;
}

static int apply_value(const struct yaml_entry *entry, void *data, struct error *error)
{
    const struct target *target = data;
    const char *text = NULL;
    if (yaml_text(&text, entry, error) < 0) {
        return -1;
    }
    char *value = target->setting->kind == SETTING_VARIABLES
                      ? format_text("%s=%s", entry->key, text)
                      : copy_text(text);
    int status = setting_apply(target->setting, target->owner, value, error);
    free(value);
    return status < 0 ? yaml_blame(entry, error) : 0;
}

/* This and the next give NOT_FOUND for a key that is not theirs. */
static int read_setting(const struct setting *table, void *owner, const struct yaml_entry *entry,
                        struct choices *known, struct error *error)
{
    for (const struct setting *setting = table; setting->key; setting++) {
        struct target target = {setting, owner};
        if (!is_key(setting->key, entry, known)) {
            continue;
        }
        if (setting->kind == SETTING_VARIABLES) {
            return yaml_each_entry(entry, apply_value, &target, error);
        }
        return setting->kind == SETTING_FILES ? yaml_each_item(entry, apply_value, &target, error)
                                              : apply_value(entry, &target, error);
    }
    return NOT_FOUND;
}

static int read_limit(struct plan *plan, double *build_timeout, const struct yaml_entry *entry,
                      struct choices *known, struct error *error)
{
    const struct plan_setting *setting = plan_settings;
    while (setting->key && !is_key(setting->key, entry, known)) {
        setting++;
    }
    if (!setting->key && !is_key("build_timeout", entry, known)) {
        return NOT_FOUND;
    }
    const char *text = NULL;
    if (yaml_text(&text, entry, error) < 0) {
        return -1;
    }
    int status =
        setting->key ? setting->set(plan, text, error) : parse_duration(build_timeout, text, error);
    return status < 0 ? yaml_blame(entry, error) : 0;
}

static int check_name(const struct yaml_entry *entry, const char *extra_characters,
                      struct error *error)
{
    struct phrase allowed = phrase_of(NAME_CHARACTERS "%s", extra_characters);
    size_t length = strspn(entry->key, allowed.text);
    if (length > 0 && length <= MAX_NAME_BYTES && entry->key[length] == '\0' &&
        *entry->key != '-') {
        return 0;
    }
    error_set(error, NULL, "a name has up to %d letters, digits and _%s, and starts with no -",
              MAX_NAME_BYTES, extra_characters);
    return yaml_blame(entry, error);
}

static int read_allowed_value(const struct yaml_entry *entry, void *data, struct error *error)
{
    const char *text = NULL;
    int status = yaml_text(&text, entry, error);
    if (status == 0) {
        words_add(data, "%s", text);
    }
    return status;
}

static int read_default(const struct yaml_entry *entry, struct parameter *parameter,
                        struct error *error)
{
    const char *text = NULL;
    int status = yaml_text(&text, entry, error);
    replace_text(&parameter->value, text);
    return status;
}

static int read_parameter_key(const struct yaml_entry *entry, void *data, struct error *error)
{
    struct parameter *parameter = data;
    struct choices known = {.typed = entry->key};
    if (is_key("default", entry, &known)) {
        return read_default(entry, parameter, error);
    }
    if (is_key("values", entry, &known)) {
        return yaml_each_item(entry, read_allowed_value, &parameter->allowed, error);
    }
    return yaml_unknown_key(entry, &known, error);
}

static int read_parameter(const struct yaml_entry *entry, void *data, struct error *error)
{
    struct benchmark *benchmark = data;
    if (check_name(entry, "", error) < 0) {
        return -1;
    }
    if (benchmark_parameter(benchmark, entry->key) ||
        benchmark->parameter_count == SUITE_MAX_PARAMETERS) {
        error_set(error, NULL,
                  "a benchmark has up to %d parameters, which differ in more than case",
                  SUITE_MAX_PARAMETERS);
        return yaml_blame(entry, error);
    }
    struct parameter *parameter = APPEND(benchmark->parameters, benchmark->parameter_count);
    parameter->name = copy_text(entry->key);
    if ((entry->value->type == YAML_MAPPING_NODE
             ? yaml_each_entry(entry, read_parameter_key, parameter, error)
             : read_default(entry, parameter, error)) < 0) {
        return -1;
    }
    int status = parameter->value ? parameter_set(parameter, parameter->value, error)
                                  : fail(error, "it needs a `default`");
    return status < 0 ? yaml_blame(entry, error) : 0;
}

static int read_arm_key(const struct yaml_entry *entry, void *arm, struct error *error)
{
    struct choices known = {.typed = entry->key};
    int status = read_setting(arm_settings_table, arm, entry, &known, error);
    return status == NOT_FOUND ? yaml_unknown_key(entry, &known, error) : status;
}

static int read_benchmark_key(const struct yaml_entry *entry, void *data, struct error *error)
{
    struct suite_entry *added = data;
    struct benchmark *benchmark = &added->benchmark;
    struct choices known = {.typed = entry->key};
    int status = read_setting(arm_settings_table, &benchmark->both, entry, &known, error);
    if (status == NOT_FOUND) {
        status = read_setting(benchmark_settings_table, benchmark, entry, &known, error);
    }
    if (status == NOT_FOUND) {
        status = read_limit(&benchmark->plan, &added->build_timeout, entry, &known, error);
    }
    if (status != NOT_FOUND) {
        return status;
    }
    if (is_key("params", entry, &known)) {
        return yaml_each_entry(entry, read_parameter, benchmark, error);
    }
    for (int side = 0; side < SIDES; side++) {
        if (is_key(side_names[side], entry, &known)) {
            benchmark->against_itself = true;
            return yaml_each_entry(entry, read_arm_key, &benchmark->arms[side], error);
        }
    }
    return yaml_unknown_key(entry, &known, error);
}

static int read_benchmark(const struct yaml_entry *entry, void *data, struct error *error)
{
    struct suite *suite = data;
    if (check_name(entry, "-./", error) < 0) {
        return -1;
    }
    if (suite->count == SUITE_MAX_BENCHMARKS) {
        error_set(error, NULL, "a suite has at most %d benchmarks", SUITE_MAX_BENCHMARKS);
        return yaml_blame(entry, error);
    }
    struct suite_entry *added = APPEND(suite->entries, suite->count);
    added->line = entry->key_node->start_mark.line + 1;
    benchmark_init(&added->benchmark, entry->key, &suite->plan);
    if (yaml_each_entry(entry, read_benchmark_key, added, error) < 0) {
        return -1;
    }
    struct benchmark *benchmark = &added->benchmark;
    struct plan plan = benchmark->plan;
    if (benchmark_check(benchmark, error) < 0 || plan_finish(&plan, error) < 0) {
        return yaml_blame(entry, error);
    }
    return 0;
}

static int read_version(const struct yaml_entry *entry, struct error *error)
{
    const char *text = NULL;
    uint64_t version = 0;
    if (yaml_text(&text, entry, error) < 0) {
        return -1;
    }
    if (parse_integer(&version, text, 1, FORMAT_VERSION, error) < 0) {
        error_set(error, NULL, "this abbench reads version %d; upgrade it", FORMAT_VERSION);
        return yaml_blame(entry, error);
    }
    return 0;
}

struct reading {
    struct suite *suite;
    struct yaml_entry benchmarks; /* read last, since they start from the file's limits */
};

static int read_file_key(const struct yaml_entry *entry, void *data, struct error *error)
{
    struct reading *reading = data;
    struct suite *suite = reading->suite;
    struct choices known = {.typed = entry->key};
    if (is_key("benchmarks", entry, &known)) {
        reading->benchmarks = *entry;
        return 0;
    }
    if (is_key("version", entry, &known)) {
        return read_version(entry, error);
    }
    int status = read_setting(file_settings, suite, entry, &known, error);
    if (status == NOT_FOUND) {
        status = read_limit(&suite->plan, &suite->build_timeout, entry, &known, error);
    }
    return status == NOT_FOUND ? yaml_unknown_key(entry, &known, error) : status;
}

int suite_read(struct suite *suite, const char *name, const char *bytes, size_t size,
               const struct plan *defaults, struct error *error)
{
    *suite = (struct suite){
        .incremental = true, .build_timeout = DEFAULT_BUILD_SECONDS, .plan = *defaults};
    if (size > SUITE_MAX_BYTES) {
        return fail(error, "%s is over %d KiB; move long commands into scripts", name,
                    SUITE_MAX_BYTES >> 10);
    }
    struct yaml_file file;
    struct yaml_entry top = {&file, "the file", NULL, NULL};
    struct reading reading = {.suite = suite};
    int status = yaml_file_open(&file, &top.value, name, bytes, size, error);
    top.key_node = top.value;
    if (status == 0 && top.value) {
        status = yaml_each_entry(&top, read_file_key, &reading, error);
    }
    if (status == 0 && reading.benchmarks.value) {
        status = yaml_each_entry(&reading.benchmarks, read_benchmark, suite, error);
    }
    if (status == 0 && suite->count == 0) {
        status =
            fail(error, "%s has no benchmarks; add `benchmarks: {NAME: {run: COMMAND}}`", name);
    }
    yaml_file_close(&file);
    return status;
}

void suite_free(struct suite *suite)
{
    for (size_t i = 0; i < suite->count; i++) {
        benchmark_free(&suite->entries[i].benchmark);
    }
    free(suite->entries);
    free(suite->build);
    free(suite->shared);
    free(suite->toolchain);
    json_decref(suite->env);
    *suite = (struct suite){0};
}

struct suite_entry *suite_find(const struct suite *suite, const char *name)
{
    for (size_t i = 0; i < suite->count; i++) {
        if (strcmp(suite->entries[i].benchmark.name, name) == 0) {
            return &suite->entries[i];
        }
    }
    return NULL;
}
