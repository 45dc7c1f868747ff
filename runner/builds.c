#include "runner/builds.h"

#include "runner/host.h"
#include "runner/reasons.h"
#include "sys/clock.h"
#include "sys/folders.h"

#include <stdlib.h>
#include <string.h>

enum { TOOLCHAIN_SECONDS = 120 };

static const char *const side_words[] = {"base", "head"};

/* Asked where the build will run, so it sees the same programs and variables. */
static const char toolchain_script[] =
    "for tool in \"${CC:-cc}\" \"${CXX:-c++}\" clang nvcc rustc cmake ld ldd; do"
    "  $tool --version 2>/dev/null; done; go version 2>/dev/null; uname -m;"
    "env | grep -E '^(CC|CXX|LD|AR|[A-Z_]*FLAGS|CARGO_[A-Z_]*|RUSTUP_TOOLCHAIN|GO[A-Z0-9]*|"
    "CGO_[A-Z_]*|CMAKE_[A-Z_]*|CUDA_(HOME|PATH|ARCHS)|CUDAARCHS|CPATH|LIBRARY_PATH|"
    "PKG_CONFIG_PATH)=' | grep -Ev '^(MAKEFLAGS|MFLAGS|[A-Z_]*TOKEN)=' | sort";

const struct revision *builds_revision(const struct builds *builds, enum tree tree)
{
    return tree == TREE_BASE ? builds->base : builds->head;
}

static void say(const struct builds *builds, const char *doing, enum tree tree, const char *after)
{
    char *message = format_text("%s the %s (%.10s)%s", doing, side_words[tree],
                                builds_revision(builds, tree)->commit, after);
    builds->on_message(message);
    free(message);
}

static int add_output_of(struct digest *recipe, struct builds *builds, const char *command,
                         struct error *error)
{
    const struct step step = {"the toolchain command", command, .tree = TREE_HEAD_COPY,
                              .timeout = TOOLCHAIN_SECONDS};
    struct capture capture = {.digests_stdout = true};
    struct process_result result;
    int status = command ? workspace_run(&result, builds->workspace, &step, &capture, error) : 0;
    capture_finish(&capture);
    digest_add_text(recipe, capture.stdout_digest.hex);
    capture_free(&capture);
    return status;
}

/* Everything but the commit that decides what a build gives. */
static int find_recipe(struct builds *builds, struct error *error)
{
    struct workspace *workspace = builds->workspace;
    const struct sandbox *sandbox = workspace->sandbox;
    struct digest *recipe = digest_new();
    json_t *host = host_describe();
    char *env = builds->suite->env ? json_dumps(builds->suite->env, JSON_SORT_KEYS) : NULL;
    digest_add_text(recipe, builds->suite->build);
    digest_add_text(recipe, env);
    digest_add_text(recipe, workspace_path_in_steps(workspace));
    digest_add_text(recipe, json_member_text(host, "cpu", NULL)); /* for -march=native */
    for (size_t i = 0; sandbox && i < sandbox->mounts.count; i++) {
        digest_add_text(recipe, sandbox->mounts.items[i]);
    }
    bool found = workspace_hand_over(workspace, TREE_HEAD_COPY, error) == 0 &&
                 add_output_of(recipe, builds, toolchain_script, error) == 0 &&
                 add_output_of(recipe, builds, builds->suite->toolchain, error) == 0;
    builds->recipe = digest_finish(recipe);
    free(env);
    json_decref(host);
    error->code = NULL;
    return found ? workspace_remove(workspace, TREE_HEAD_COPY, error) : -1;
}

/* The side is part of it: a head may be a stranger's, so its build never serves as a base. */
static struct digest_text key_of(const struct builds *builds, enum tree tree, bool on_base)
{
    struct digest *key = digest_new();
    digest_add_text(key, builds->recipe.hex);
    digest_add_text(key, side_words[tree]);
    digest_add_text(key, builds_revision(builds, tree)->commit);
    digest_add_text(key, on_base ? builds->built[TREE_BASE].key.hex : NULL);
    return digest_finish(key);
}

static int check_out(struct builds *builds, enum tree tree, bool on_base, struct error *error)
{
    struct workspace *workspace = builds->workspace;
    static const struct revision nothing = {"", ""};
    char *mirrors = format_text("%s/mirrors", builds->cache.folder);
    struct checkout checkout = {workspace_path(workspace, tree), builds_revision(builds, tree),
                                on_base ? builds->base : NULL, .mirror_folder = mirrors};
    if (workspace->sandbox) {
        checkout.trusted = builds->base ? builds->base : &nothing;
    }
    bool done = !on_base || (workspace_copy(workspace, TREE_BASE, tree, error) == 0 &&
                             workspace_take_back(workspace, tree, error) == 0);
    done = done && repo_checkout(&checkout, builds->repo, error) == 0;
    free(mirrors);
    if (checkout.lfs_pointers > 0) {
        char *warning = format_text(
            "The %s has %zu Git LFS file%s left as a pointer, such as %s. Fetch what a benchmark "
            "needs in the suite's `shared` step.",
            side_words[tree], checkout.lfs_pointers, checkout.lfs_pointers == 1 ? "" : "s",
            checkout.first_lfs_pointer);
        json_object_set_new(builds->built[tree].facts, "lfs", json_of_text(warning));
        free(warning);
    }
    return done ? workspace_hand_over(workspace, tree, error) : -1;
}

static int run_build_step(struct builds *builds, const char *what, const char *command,
                          enum tree tree, struct error *error)
{
    const struct step step = {what,
                              command,
                              .tree = tree,
                              .timeout = builds->timeout,
                              .building = true,
                              .makes_shared = command == builds->suite->shared};
    struct capture capture = {.echo = builds->shows_output ? stderr : NULL};
    struct process_result result;
    int status = workspace_run(&result, builds->workspace, &step, &capture, error);
    capture_free(&capture);
    return status;
}

static int blame(const struct builds *builds, enum tree tree, const char *failure,
                 struct error *error)
{
    return fail_because(error, REASON_BUILD_FAILED, "the %s (%.10s) %s: %s", side_words[tree],
                        builds_revision(builds, tree)->commit, failure, error->message);
}

static void warn_of_pointers(const struct builds *builds, enum tree tree)
{
    const char *warning = json_member_text(builds->built[tree].facts, "lfs", NULL);
    if (warning) {
        builds->on_message(warning);
    }
}

static int build_afresh(struct builds *builds, enum tree tree, bool on_base, struct error *error)
{
    struct built *built = &builds->built[tree];
    built->facts = json_object();
    if (check_out(builds, tree, on_base, error) < 0) {
        return blame(builds, tree, "cannot be checked out", error);
    }
    warn_of_pointers(builds, tree);
    if (!builds->suite->build) {
        return 0;
    }
    say(builds, "building", tree, on_base ? " on a copy of the base's build" : "");
    int64_t started = clock_ns();
    if (run_build_step(builds, "the build", builds->suite->build, tree, error) < 0) {
        return blame(builds, tree, "failed to build", error);
    }
    json_object_set_new(built->facts, "build_s", json_real(seconds_since(started)));
    struct error uncached = {0};
    if (build_cache_put(&builds->cache, built->key.hex, workspace_path(builds->workspace, tree),
                        built->facts, &uncached) < 0) {
        say(builds, "not caching", tree, phrase_of(": %s", uncached.message).text);
    }
    return 0;
}

static int provide(struct builds *builds, enum tree tree, struct error *error)
{
    struct built *built = &builds->built[tree];
    bool on_base = tree == TREE_HEAD && builds->built[TREE_BASE].is_ready &&
                   builds->suite->incremental && builds->suite->build;
    built->key = key_of(builds, tree, on_base);
    if (builds->suite->build && !builds->rebuild &&
        build_cache_get(&built->facts, &builds->cache, built->key.hex,
                        workspace_path(builds->workspace, tree), error) < 0) {
        return -1;
    }
    bool cached = built->facts != NULL;
    if (cached) {
        say(builds, "using a cached build of", tree, "");
        warn_of_pointers(builds, tree);
    }
    if ((cached ? workspace_hand_over(builds->workspace, tree, error)
                : build_afresh(builds, tree, on_base, error)) < 0) {
        return -1;
    }
    json_object_set_new(built->facts, "cached", json_boolean(cached));
    built->is_ready = true;
    return 0;
}

static int provide_head(struct builds *builds, struct error *error)
{
    const struct built *base = &builds->built[TREE_BASE];
    if (!builds->base || !base->is_ready ||
        strcmp(builds->base->commit, builds->head->commit) != 0) {
        return provide(builds, TREE_HEAD, error);
    }
    builds->built[TREE_HEAD] = *base;
    json_incref(base->facts);
    return workspace_copy(builds->workspace, TREE_BASE, TREE_HEAD, error);
}

int builds_make(struct builds *builds, bool with_base, bool with_head_copy, struct error *error)
{
    if ((builds->suite->build && find_recipe(builds, error) < 0) ||
        (with_base && provide(builds, TREE_BASE, error) < 0) || provide_head(builds, error) < 0 ||
        (with_head_copy &&
         workspace_copy(builds->workspace, TREE_HEAD, TREE_HEAD_COPY, error) < 0)) {
        return -1;
    }
    if (builds->suite->shared) {
        say(builds, "making the shared input at", TREE_BASE, "");
        if (run_build_step(builds, "`shared`", builds->suite->shared, TREE_BASE, error) < 0) {
            return blame(builds, TREE_BASE, "failed to make the shared input", error);
        }
    }
    return 0;
}

void builds_free(struct builds *builds)
{
    json_decref(builds->built[TREE_BASE].facts);
    json_decref(builds->built[TREE_HEAD].facts);
}
