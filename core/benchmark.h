/* What to measure and how to check it, whether a suite file or `compare` says so. */
#ifndef CORE_BENCHMARK_H
#define CORE_BENCHMARK_H

#include "core/float_compare.h"
#include "core/memory.h"

/* What may differ between the arms. */
struct arm_settings {
    char *run;
    char *setup;
    char *prepare;
    char *backend;
    json_t *env; /* an object of strings, or NULL */
    bool require_gpu;
};

struct parameter {
    char *name;
    char *value;
    struct words allowed; /* empty for any */
};

struct benchmark {
    char *name;
    char *workload;
    struct arm_settings both, arms[SIDES];
    bool against_itself; /* the head in two settings, and not base against head */
    bool is_default;
    struct parameter *parameters;
    size_t parameter_count;
    struct plan plan; /* not finished */

    char *metric, *extract, *unit, *better;
    bool exact;
    char *fail_on, *expect, *check;

    bool same_output;
    struct words outputs; /* empty for stdout */
    char *reference;
    char *float_format;
    struct float_tolerance tolerance; /* NAN where not given */
};

enum setting_kind {
    SETTING_TEXT,
    SETTING_PATTERN,
    SETTING_CHOICE, /* one of the words in value_name */
    SETTING_FLAG,
    SETTING_NUMBER,
    SETTING_FILES,    /* may be set many times */
    SETTING_VARIABLES /* likewise, to NAME=VALUE */
};

/* A key of a suite file and, with dashes, an option of `compare` unless it has no help. */
struct setting {
    const char *key;
    const char *value_name;
    const char *help;
    enum setting_kind kind;
    size_t offset;
};

/* Fields of struct arm_settings and of struct benchmark. Each ends with a NULL key. */
extern const struct setting arm_settings_table[];
extern const struct setting benchmark_settings_table[];

int setting_apply(const struct setting *setting, void *owner, const char *text,
                  struct error *error);

/* Adds NAME=VALUE to an object, which it makes if *variables is NULL. */
int variables_add(json_t **variables, const char *assignment, struct error *error);

void benchmark_init(struct benchmark *benchmark, const char *name, const struct plan *plan);
void benchmark_free(struct benchmark *benchmark);

/* Checks the settings against each other. */
int benchmark_check(const struct benchmark *benchmark, struct error *error);

/* Its plan, not yet finished. Exact counts need only one block. */
struct plan benchmark_plan(const struct benchmark *benchmark);

/* The arm's own settings over those for both. Borrowed, and without `env`. */
struct arm_settings benchmark_arm(const struct benchmark *benchmark, enum side side);

/* The arm's variables over those for both, as a new object. */
json_t *benchmark_arm_env(const struct benchmark *benchmark, enum side side);

bool benchmark_compares_outputs(const struct benchmark *benchmark);
bool benchmark_compares_floats(const struct benchmark *benchmark);

struct parameter *benchmark_parameter(const struct benchmark *benchmark, const char *name);

/* Refuses a value that the parameter does not list. */
int parameter_set(struct parameter *parameter, const char *value, struct error *error);

#endif
