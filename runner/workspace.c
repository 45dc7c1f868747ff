#include "runner/workspace.h"

#include "core/phrases.h"
#include "runner/reasons.h"
#include "sys/files.h"
#include "sys/folders.h"
#include "sys/turn.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SLOTS = 64, PROBE_SECONDS = 30 };

static const char *const tree_names[TREES] = {"base", "head", "head-copy"};

/* The first free one, so that a cached build usually finds the path it was made at. */
static int claim_slot(struct workspace *workspace, const char *cache, struct error *error)
{
    char *slots = format_text("%s/work", cache);
    int status = make_folders(slots, error);
    for (int slot = 0; status == 0 && !workspace->root; slot++) {
        char *lock = format_text("%s/%d.lock", slots, slot);
        int fd = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0) {
            workspace->lock_fd = fd;
            workspace->root = format_text("%s/%d", slots, slot);
        } else if (fd < 0 || close(fd) != 0 || slot == MAX_SLOTS) {
            status = fail(error, "cannot lock %s: %s; name another folder with --cache", lock,
                          strerror(errno));
        }
        free(lock);
    }
    free(slots);
    return status;
}

static int make_step_folder(const struct workspace *workspace, const char *path,
                            struct error *error)
{
    unsigned user = workspace->sandbox ? workspace->sandbox->user : 0;
    return make_folders(path, error) < 0 || (user && folder_give_to(path, user, error) < 0) ? -1
                                                                                            : 0;
}

static int try_sandbox(struct workspace *workspace, struct error *error)
{
    const struct step probe = {"bubblewrap", "true", .tree = TREE_BASE, .timeout = PROBE_SECONDS};
    if (workspace_hand_over(workspace, TREE_BASE, error) < 0) {
        return -1;
    }
    if (workspace_run_step(workspace, &probe, error) < 0) {
        return fail(error,
                    "the sandbox does not work here: %s\nOn Ubuntu 24.04, install the AppArmor "
                    "profile in deploy/. In a container that is thrown away afterwards, pass "
                    "--sandbox none",
                    error->message);
    }
    return workspace_remove(workspace, TREE_BASE, error);
}

int workspace_open(struct workspace *workspace, const char *cache, const struct sandbox *sandbox,
                   struct error *error)
{
    *workspace = (struct workspace){.sandbox = sandbox, .staged = TREES};
    if (claim_slot(workspace, cache, error) < 0) {
        return -1;
    }
    workspace->stage = format_text("%s/tree", workspace->root);
    workspace->shared = format_text("%s/shared", workspace->root);
    for (int tree = 0; tree < TREES; tree++) {
        workspace->parked[tree] = format_text("%s/%s", workspace->root, tree_names[tree]);
    }
    if (folder_remove(workspace->root, error) < 0 ||
        make_step_folder(workspace, workspace->shared, error) < 0) {
        return -1;
    }
    return sandbox ? try_sandbox(workspace, error) : 0;
}

void workspace_close(struct workspace *workspace)
{
    if (workspace->root) {
        struct error ignored = {0}; /* the next user of the slot tries again */
        folder_remove(workspace->root, &ignored);
        close(workspace->lock_fd);
    }
    for (int tree = 0; tree < TREES; tree++) {
        free(workspace->parked[tree]);
    }
    free(workspace->root);
    free(workspace->stage);
    free(workspace->shared);
    *workspace = (struct workspace){0};
}

const char *workspace_path(const struct workspace *workspace, enum tree tree)
{
    if (!workspace->root) {
        return ".";
    }
    return tree == workspace->staged ? workspace->stage : workspace->parked[tree];
}

const char *workspace_path_in_steps(const struct workspace *workspace)
{
    return workspace->sandbox ? SANDBOX_TREE : workspace->root ? workspace->stage : ".";
}

static char *scratch_of(const struct workspace *workspace, enum tree tree)
{
    return format_text("%s.scratch", workspace->parked[tree]);
}

int workspace_hand_over(struct workspace *workspace, enum tree tree, struct error *error)
{
    char *scratch = scratch_of(workspace, tree);
    struct words folders = {0};
    words_add(&folders, "%s", workspace_path(workspace, tree));
    if (workspace->sandbox) {
        words_add(&folders, "%s/tmp", scratch);
        words_add(&folders, "%s/shm", scratch);
    }
    int status = 0;
    for (size_t i = 0; i < folders.count && status == 0; i++) {
        status = make_step_folder(workspace, folders.items[i], error);
    }
    words_free(&folders);
    free(scratch);
    return status;
}

int workspace_take_back(struct workspace *workspace, enum tree tree, struct error *error)
{
    bool was_given = workspace->sandbox && workspace->sandbox->user;
    return was_given ? folder_give_to(workspace_path(workspace, tree), geteuid(), error) : 0;
}

int workspace_copy(struct workspace *workspace, enum tree from, enum tree to, struct error *error)
{
    return folder_copy(workspace_path(workspace, from), workspace_path(workspace, to), error) < 0
               ? -1
               : workspace_hand_over(workspace, to, error);
}

int workspace_remove(struct workspace *workspace, enum tree tree, struct error *error)
{
    int status = folder_remove(workspace_path(workspace, tree), error);
    workspace->staged = workspace->staged == tree ? TREES : workspace->staged;
    return status;
}

int workspace_open_file(const struct workspace *workspace, enum tree tree, const char *name)
{
    static const char shared[] = "$ABBENCH_SHARED/";
    const char *folder = workspace_path(workspace, tree);
    if (workspace->shared && strncmp(name, shared, strlen(shared)) == 0) {
        folder = workspace->shared;
        name += strlen(shared);
    }
    return folder_open_file(folder, name, !workspace->sandbox);
}

static int stage_tree(struct workspace *workspace, enum tree tree, struct error *error)
{
    if (!workspace->root || workspace->sandbox || workspace->staged == tree) {
        return 0;
    }
    if (workspace->staged == TREES ||
        rename(workspace->stage, workspace->parked[workspace->staged]) == 0) {
        workspace->staged = rename(workspace->parked[tree], workspace->stage) == 0 ? tree : TREES;
    }
    return workspace->staged == tree
               ? 0
               : fail(error, "cannot move a tree to %s: %s", workspace->stage, strerror(errno));
}

static void set_variables(struct words *environment, json_t *variables)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (variables, name, value) {
        words_set_variable(environment, name, json_string_value(value));
    }
}

/* Set inside a git hook, these would send a build's git commands to the user's repository. */
static bool points_git_elsewhere(const char *variable)
{
    static const char *const names[] = {"GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE="};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strncmp(variable, names[i], strlen(names[i])) == 0) {
            return true;
        }
    }
    return false;
}

static struct words environment_of(const struct workspace *workspace, const struct step *step,
                                   const enum tree *other_tree)
{
    const struct sandbox *sandbox = workspace->sandbox;
    struct words environment = sandbox ? sandbox_environment(sandbox) : (struct words){0};
    for (char **variable = environ; !sandbox && *variable; variable++) {
        if (!workspace->root || !points_git_elsewhere(*variable)) {
            words_add(&environment, "%s", *variable);
        }
    }
    char *current = workspace->root ? NULL : getcwd(NULL, 0);
    const char *own = current ? current : workspace_path_in_steps(workspace);
    const char *judged = !other_tree ? own
                         : sandbox   ? SANDBOX_JUDGED
                                     : workspace_path(workspace, *other_tree);
    words_set_variable(&environment, "PWD", own);
    words_set_variable(&environment, "ABBENCH_OUTPUT", judged);
    words_set_variable(&environment, TURN_VARIABLE, "1");
    if (workspace->root) {
        words_set_variable(&environment, "ABBENCH_SHARED",
                           sandbox ? SANDBOX_SHARED : workspace->shared);
    }
    set_variables(&environment, workspace->env);
    set_variables(&environment, step->env);
    free(current);
    return environment;
}

int fail_with_log(const struct capture *capture, struct error *error)
{
    char *tail = capture_tail(capture);
    error_set(error, NULL, "%s%s%s", error->message, *tail ? ". Its output ends:" : "", tail);
    free(tail);
    return -1;
}

static int explain(const struct process_result *result, const struct process_limits *limits,
                   const char *what, struct error *error)
{
    switch (result->end) {
    case PROCESS_EXITED:
        return result->code == 0
                   ? 0
                   : fail_because(error, REASON_FAILED, "%s exited with %d", what, result->code);
    case PROCESS_SIGNALLED:
        return fail_because(error, REASON_FAILED, "%s died of signal %d (%s)", what, result->code,
                            strsignal(result->code));
    case PROCESS_TIMED_OUT:
        return fail_because(error, REASON_TIMEOUT, "%s was ended at its timeout of %g s", what,
                            limits->seconds);
    case PROCESS_OUT_OF_MEMORY:
        return fail_because(error, REASON_LIMIT, "%s passed the sandbox's %s of memory", what,
                            phrase_quantity((double)limits->memory_bytes, "B").text);
    case PROCESS_TOO_MANY:
        return fail_because(error, REASON_LIMIT, "%s passed the sandbox's %u processes and threads",
                            what, limits->processes);
    case PROCESS_INTERRUPTED:
        return fail_because(error, REASON_FAILED, "%s was interrupted", what);
    default:
        return fail_because(error, REASON_FAILED, "%s could not be run to its end", what);
    }
}

int workspace_run(struct process_result *result, struct workspace *workspace,
                  const struct step *step, struct capture *capture, struct error *error)
{
    const struct sandbox *sandbox = workspace->sandbox;
    if (stage_tree(workspace, step->tree, error) < 0) {
        return -1;
    }
    bool judges_another = workspace->root && step->judged && *step->judged != step->tree;
    struct words environment =
        environment_of(workspace, step, judges_another ? step->judged : NULL);
    struct words launcher = {0};
    struct process_request request = {step->command,
                                      !step->without_shell,
                                      environment.items,
                                      workspace_path_in_steps(workspace),
                                      step->input,
                                      step->input_size,
                                      .limits.seconds = step->timeout};
    if (sandbox) {
        char *scratch = scratch_of(workspace, step->tree);
        const struct sandbox_view view = {workspace->parked[step->tree],
                                          scratch,
                                          judges_another ? workspace->parked[*step->judged] : NULL,
                                          workspace->shared,
                                          step->makes_shared,
                                          step->building};
        launcher = sandbox_launcher(sandbox, &view);
        request.launcher = launcher.items;
        request.launcher_environment = sandbox->launcher_environment.items;
        request.limits = (struct process_limits){step->timeout, sandbox->memory_bytes,
                                                 sandbox->processes, sandbox->user};
        free(scratch);
    }
    capture_reset(capture);
    int status = process_run(result, &request, capture, error);
    words_free(&launcher);
    words_free(&environment);
    if (status == 0 && explain(result, &request.limits, step->what, error) < 0) {
        return fail_with_log(capture, error);
    }
    return status;
}

int workspace_run_step(struct workspace *workspace, const struct step *step, struct error *error)
{
    struct process_result result;
    struct capture capture = {0};
    int status = workspace_run(&result, workspace, step, &capture, error);
    capture_free(&capture);
    return status;
}
