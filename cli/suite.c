#include "cli/commands.h"
#include "cli/measuring.h"
#include "cli/output.h"
#include "cli/place.h"
#include "cli/suite_files.h"
#include "core/parse.h"
#include "runner/suite_run.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_CACHE_SIZE "20G"

static int set_parameter(void *selection, const char *key, const char *value, struct error *error)
{
    return selection_set_parameter(selection, key, value, error);
}

static int select_benchmarks(struct selection *selection, const struct suite_files *files,
                             const struct arguments *arguments, struct error *error)
{
    if (selection_make(selection, &files->versions, arguments->operands, arguments->operand_count,
                       error) < 0 ||
        option_each_pair(arguments, "param", set_parameter, selection, error) < 0) {
        return -1;
    }
    for (size_t i = 0; i < selection->count; i++) {
        struct selected *item = &selection->items[i];
        if (measuring_apply_options(&item->plan, arguments, error) < 0) {
            return fail(error, "%s: %s", item->entry->benchmark.name, error->message);
        }
        item->plan.gate = item->is_new ? gate_none() : item->plan.gate;
    }
    return suite_check(selection, error);
}

static void mention_surprises(const struct suite_files *files, const struct selection *selection,
                              bool needs_base, const struct arguments *arguments)
{
    if (!option_value(arguments, "head") && repo_has_changes(files->repo)) {
        output_message("uncommitted changes are not measured; only " SUITE_FILE
                       " is read from the work tree");
    }
    if (needs_base && strcmp(files->base.commit, files->head.commit) == 0) {
        output_message(
            "the base and the head are one commit; --base HEAD~1 compares with its parent");
    }
    for (size_t i = 0; i < selection->dropped.count; i++) {
        output_message(phrase_of("%s is gated at the base, and no longer in " SUITE_FILE,
                                 selection->dropped.items[i])
                           .text);
    }
}

static void describe_report(struct attempt *attempt, const struct suite_files *files,
                            const struct selection *selection)
{
    attempt->report.repository = copy_text(repo_work_tree(files->repo));
    attempt->report.base = files->has_base ? copy_text(files->base.commit) : NULL;
    attempt->report.head = copy_text(files->head.commit);
    attempt->report.suite_text = copy_text(files->text);
    for (size_t i = 0; i < selection->new_unnamed.count; i++) {
        words_add(&attempt->new_benchmarks, "%s", selection->new_unnamed.items[i]);
    }
}

static int measure(struct attempt *attempt, struct place *place, const struct suite_files *files,
                   const struct selection *selection, const struct arguments *arguments,
                   struct error *error)
{
    const char *cache_size = option_value(arguments, "cache_size");
    struct builds builds = {.suite = &files->in_work_tree,
                            .repo = files->repo,
                            .workspace = &place->workspace,
                            .rebuild = option_value(arguments, "rebuild"),
                            .shows_output = option_value(arguments, "show_build"),
                            .base = files->has_base ? &files->base : NULL,
                            .head = &files->head,
                            .on_message = output_message};
    if (parse_size(&builds.cache.limit_bytes, cache_size ? cache_size : DEFAULT_CACHE_SIZE, error) <
        0) {
        return option_blame("cache_size", error);
    }
    bool needs_base = suite_needs_base(builds.suite, selection, place->is_sandboxed);
    if (needs_base && !files->has_base) {
        return fail(error, "%s", files->why_no_base.message);
    }
    mention_surprises(files, selection, needs_base, arguments);
    describe_report(attempt, files, selection);
    if (measuring_begin(attempt, arguments, error) < 0 ||
        place_open(place, attempt->store, repo_work_tree(files->repo), error) < 0) {
        return -1;
    }
    place->workspace.env = builds.suite->env;
    builds.cache.folder = place->cache;
    int status = suite_run(attempt, &builds, selection, error);
    builds_free(&builds);
    return status;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct plan defaults = measuring_default_plan();
    struct suite_files files = {0};
    struct selection selection = {0};
    struct place place = {0};
    struct attempt attempt = {0};
    int status = -1;
    if (place_read_options(&place, arguments, error) == 0 &&
        suite_files_open(&files, arguments, &defaults, error) == 0 &&
        select_benchmarks(&selection, &files, arguments, error) == 0) {
        status = measure(&attempt, &place, &files, &selection, arguments, error);
    }
    place_close(&place);
    selection_free(&selection);
    suite_files_close(&files);
    return measuring_end(&attempt, arguments, status, error);
}

static const struct option options[] = {
    {"base", "REV", "the baseline (default: the head's merge base with the default branch)"},
    {"head", "REV", "the candidate (default HEAD)"},
    {"param", "K=V", "a value for one of the benchmarks' params; may be repeated"},
    {"rebuild", NULL, "build again, whatever the cache holds"},
    {"show_build", NULL, "copy the builds' output to stderr"},
    {"cache_size", "SIZE", "limit for cached builds (default " DEFAULT_CACHE_SIZE ")"},
    {0},
};

const struct command suite_command = {
    .name = "suite",
    .operand_names = "[NAME...]",
    .summary = "Build two revisions and run the benchmarks of " SUITE_FILE " on them",
    .max_operands = SIZE_MAX,
    .shared_options = MEASURES | TAKES_SANDBOX,
    .options = options,
    .run = run,
};
