#include "core/selection.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>

static bool has(const struct suite *suite, const char *name)
{
    return suite && suite_find(suite, name);
}

/* A base with no suite at all makes nothing new: that is a project's first suite. */
static bool is_new(const struct suite_versions *versions, const char *name)
{
    return has(versions->head, name) &&
           (!has(versions->governing, name) || (versions->base && !has(versions->base, name)));
}

static bool is_selected(const struct selection *selection, const char *name)
{
    for (size_t i = 0; i < selection->count; i++) {
        if (strcmp(selection->items[i].entry->benchmark.name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void select_entry(struct selection *selection, const struct suite_versions *versions,
                         struct suite_entry *entry)
{
    if (!is_selected(selection, entry->benchmark.name)) {
        *(struct selected *)APPEND(selection->items, selection->count) = (struct selected){
            entry, is_new(versions, entry->benchmark.name), benchmark_plan(&entry->benchmark)};
    }
}

static int select_named(struct selection *selection, const struct suite_versions *versions,
                        const char *name, struct error *error)
{
    struct suite_entry *entry = suite_find(versions->governing, name);
    if (!entry && versions->head) {
        entry = suite_find(versions->head, name);
    }
    if (entry) {
        select_entry(selection, versions, entry);
        return 0;
    }
    struct choices choices = {.typed = name};
    for (size_t i = 0; i < versions->governing->count; i++) {
        choices_add(&choices, versions->governing->entries[i].benchmark.name);
    }
    return fail(error, "the suite has no benchmark '%.80s'; it has: %s", name, choices.list);
}

static void list_changes(struct selection *selection, const struct suite_versions *versions)
{
    for (size_t i = 0; versions->head && i < versions->head->count; i++) {
        const char *name = versions->head->entries[i].benchmark.name;
        if (is_new(versions, name) && !is_selected(selection, name)) {
            words_add(&selection->new_unnamed, "%s", name);
        }
    }
    for (size_t i = 0; versions->base && i < versions->base->count; i++) {
        const struct benchmark *benchmark = &versions->base->entries[i].benchmark;
        if (gate_is_set(&benchmark->plan.gate) && !has(versions->governing, benchmark->name)) {
            words_add(&selection->dropped, "%s", benchmark->name);
        }
    }
}

int selection_make(struct selection *selection, const struct suite_versions *versions,
                   const char *const *names, size_t name_count, struct error *error)
{
    *selection = (struct selection){0};
    for (size_t i = 0; i < name_count; i++) {
        if (select_named(selection, versions, names[i], error) < 0) {
            return -1;
        }
    }
    for (size_t i = 0; name_count == 0 && i < versions->governing->count; i++) {
        struct suite_entry *entry = &versions->governing->entries[i];
        if (entry->benchmark.is_default && !is_new(versions, entry->benchmark.name)) {
            select_entry(selection, versions, entry);
        }
    }
    list_changes(selection, versions);
    if (selection->count == 0 && selection->new_unnamed.count == 0) {
        return fail(error, "every benchmark has `default: false`; name the ones to run");
    }
    for (size_t i = 0; i < selection->count; i++) {
        selection->items[i].plan.report_trials = (unsigned)selection->count;
    }
    return 0;
}

void selection_free(struct selection *selection)
{
    free(selection->items);
    words_free(&selection->new_unnamed);
    words_free(&selection->dropped);
}

int selection_set_parameter(struct selection *selection, const char *name, const char *value,
                            struct error *error)
{
    struct choices choices = {.typed = name};
    bool found = false;
    for (size_t i = 0; i < selection->count; i++) {
        const struct benchmark *benchmark = &selection->items[i].entry->benchmark;
        struct parameter *parameter = benchmark_parameter(benchmark, name);
        if (parameter && parameter_set(parameter, value, error) < 0) {
            return -1;
        }
        found |= parameter != NULL;
        for (size_t j = 0; j < benchmark->parameter_count; j++) {
            choices_add(&choices, benchmark->parameters[j].name);
        }
    }
    return found ? 0
                 : fail(error, "no selected benchmark has '%.80s' in its `params`; they have: %s",
                        name, *choices.list ? choices.list : "none");
}
