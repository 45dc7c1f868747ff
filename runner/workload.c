#include "runner/workload.h"

#include "core/memory.h"
#include "core/parse.h"
#include "core/text.h"
#include "core/version.h"
#include "runner/grind_workload.h"
#include "sys/clock.h"

#include <string.h>

const struct workload *const workloads[] = {&grind_workload, NULL};

int workload_find(const struct workload **workload, const char *name, struct error *error)
{
    struct choices choices = {.typed = name};
    for (size_t i = 0; workloads[i]; i++) {
        if (strcmp(workloads[i]->name, name) == 0) {
            *workload = workloads[i];
            return 0;
        }
        choices_add(&choices, workloads[i]->name);
    }
    return fail(error, "there is no workload '%.80s'; use one of: %s", name, choices.list);
}

int workload_set_parameter(json_t *parameters, const struct workload *workload, const char *name,
                           const char *value, struct error *error)
{
    struct choices choices = {.typed = name};
    for (const struct workload_parameter *row = workload->parameters; row->name; row++) {
        choices_add(&choices, row->name);
        if (strcmp(row->name, name) != 0) {
            continue;
        }
        uint64_t number = 0;
        if (parse_integer(&number, value, row->min, row->max, error) < 0) {
            return fail(error, "%s: %s", name, error->message);
        }
        json_object_set_new(parameters, name, json_integer((json_int_t)number));
        return 0;
    }
    return fail(error, "%s has no parameter '%.80s'; use one of: %s", workload->name, name,
                choices.list);
}

int workload_open(struct arm *arms, struct trial *trial, const struct workload *workload,
                  const struct backend *backends, const struct placement *placement,
                  struct error *error)
{
    for (int side = 0; side < SIDES; side++) {
        struct arm_record *record = &trial->arms[side];
        int64_t started = clock_ns();
        if (workload->open_arm(&arms[side], trial, side, &backends[side], placement, error) < 0) {
            return fail(error, "%c cannot run on %s: %s", side_letter(side),
                        backends[side].kind->name, error->message);
        }
        if (placement) {
            continue;
        }
        json_object_set_new(record->details, "setup_ns", json_integer(clock_ns() - started));
        json_object_set_new(record->details, "modified", json_boolean(abbench_modified));
        replace_text(&record->commit, abbench_commit);
        replace_text(&record->tree, abbench_tree);
    }
    return 0;
}
