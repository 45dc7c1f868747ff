#include "core/memory.h"
#include "sys/git_internal.h"

#include <stdlib.h>
#include <string.h>

const char *libgit2_message(void)
{
    const git_error *last = git_error_last();
    return last ? last->message : "unknown git error";
}

git_tree *tree_of_commit(git_repository *repo, const git_oid *commit)
{
    git_commit *found = NULL;
    git_tree *tree = NULL;
    if (repo && git_commit_lookup(&found, repo, commit) == 0) {
        git_commit_tree(&tree, found);
    }
    git_commit_free(found);
    return tree;
}

int repo_open(struct repo **repo, const char *path, struct error *error)
{
    git_libgit2_init();
    *repo = allocate(1, sizeof **repo);
    int code = git_repository_open_ext(&(*repo)->git, path, 0, NULL);
    const char *work_tree = code == 0 ? git_repository_workdir((*repo)->git) : NULL;
    if (work_tree) {
        (*repo)->work_tree = format_text("%.*s", (int)strlen(work_tree) - 1, work_tree);
        return 0;
    }
    if (code == 0 || code == GIT_ENOTFOUND) {
        error_set(error, NULL,
                  "this is not a git work tree; run it inside your project's checkout");
    } else {
        error_set(error, NULL,
                  "cannot open the repository: %s. If another user owns it, add its path to git's "
                  "safe.directory",
                  libgit2_message());
    }
    repo_close(*repo);
    *repo = NULL;
    return -1;
}

void repo_close(struct repo *repo)
{
    if (repo) {
        git_repository_free(repo->git);
        free(repo->work_tree);
        free(repo);
        git_libgit2_shutdown();
    }
}

const char *repo_work_tree(const struct repo *repo)
{
    return repo->work_tree;
}

bool repo_has_changes(const struct repo *repo)
{
    git_status_options options;
    git_status_options_init(&options, GIT_STATUS_OPTIONS_VERSION);
    git_status_list *changes = NULL;
    options.flags = GIT_STATUS_OPT_EXCLUDE_SUBMODULES;
    bool changed = git_status_list_new(&changes, repo->git, &options) == 0 &&
                   git_status_list_entrycount(changes) > 0;
    git_status_list_free(changes);
    return changed;
}

static const char *shallow_advice(const struct repo *repo)
{
    return git_repository_is_shallow(repo->git) == 1
               ? ". This clone is shallow: run git fetch --unshallow, or check out with "
                 "fetch-depth: 0"
               : "";
}

int repo_resolve(struct revision *revision, const struct repo *repo, const char *name,
                 struct error *error)
{
    git_object *named = NULL;
    git_object *commit = NULL;
    int status = 0;
    if (git_revparse_single(&named, repo->git, name) == 0 &&
        git_object_peel(&commit, named, GIT_OBJECT_COMMIT) == 0) {
        git_oid_tostr(revision->commit, sizeof revision->commit, git_object_id(commit));
        git_oid_tostr(revision->tree, sizeof revision->tree,
                      git_commit_tree_id((git_commit *)commit));
    } else {
        status = fail(error, "'%.200s' names no commit (%s); give a branch, tag or commit id%s",
                      name, libgit2_message(), shallow_advice(repo));
    }
    git_object_free(commit);
    git_object_free(named);
    return status;
}

static const char *default_branch(git_oid *tip, const struct repo *repo)
{
    static const char *const candidates[] = {
        "refs/remotes/origin/HEAD",  "refs/remotes/origin/main", "refs/remotes/origin/master",
        "refs/remotes/origin/trunk", "refs/heads/main",          "refs/heads/master",
        "refs/heads/trunk"};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (git_reference_name_to_id(tip, repo->git, candidates[i]) == 0) {
            return strchr(candidates[i] + strlen("refs/"), '/') + 1;
        }
    }
    return NULL;
}

int repo_merge_base(struct revision *base, const struct repo *repo, const struct revision *head,
                    struct error *error)
{
    git_oid tip;
    git_oid head_id;
    git_oid base_id;
    const char *branch = default_branch(&tip, repo);
    if (!branch) {
        return fail(error, "there is no main, master or origin/HEAD to compare with; give --base%s",
                    shallow_advice(repo));
    }
    git_oid_fromstr(&head_id, head->commit);
    if (git_merge_base(&base_id, repo->git, &head_id, &tip) != 0) {
        return fail(error, "%.10s has no merge base with %s; give --base%s", head->commit, branch,
                    shallow_advice(repo));
    }
    return repo_resolve(base, repo, git_oid_tostr_s(&base_id), error);
}

int repo_read_file(char **bytes, size_t *size, const struct repo *repo,
                   const struct revision *revision, const char *path, size_t limit,
                   struct error *error)
{
    char *name = format_text("%s:%s", revision->commit, path);
    git_object *blob = NULL;
    int status = 0;
    *bytes = NULL;
    if (git_revparse_single(&blob, repo->git, name) == 0 &&
        git_object_type(blob) == GIT_OBJECT_BLOB) {
        *size = (size_t)git_blob_rawsize((git_blob *)blob);
        if (*size > limit) {
            status = fail(error, "%s at %.10s is over %zu bytes", path, revision->commit, limit);
        } else {
            *bytes = memcpy(allocate(*size + 1, 1), git_blob_rawcontent((git_blob *)blob), *size);
        }
    }
    git_object_free(blob);
    free(name);
    return status;
}
