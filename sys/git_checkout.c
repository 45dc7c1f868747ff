/* Checking a commit and its submodules out into a folder of our own. */
#include "core/memory.h"
#include "sys/folders.h"
#include "sys/git_internal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LFS_SIGNATURE "version https://git-lfs.github.com/spec/"
enum { MAX_LFS_POINTER_BYTES = 1024, MAX_SUBMODULE_DEPTH = 8 };

/* One repository: the top one or a submodule. */
struct level {
    struct checkout *checkout;
    struct error *error;
    git_repository *source; /* has the objects */
    git_repository *target; /* borrows them */
    const char *url;        /* that relative submodule URLs start from, or NULL */
    const char *folder;
    git_tree *tree, *previous, *trusted; /* the last two may be NULL */
    int depth;
    bool failed;
};

static int check_out_level(struct level *level, const git_oid *commit);

/* False if the tree, which may be NULL, has no submodule there. */
static bool submodule_commit(git_oid *commit, const git_tree *tree, const char *path)
{
    git_tree_entry *entry = NULL;
    bool found = tree && git_tree_entry_bypath(&entry, tree, path) == 0 &&
                 git_tree_entry_type(entry) == GIT_OBJECT_COMMIT;
    if (found) {
        *commit = *git_tree_entry_id(entry);
    }
    git_tree_entry_free(entry);
    return found;
}

static git_tree *submodule_tree(git_repository *source, const git_tree *parent, const char *path)
{
    git_oid commit;
    return submodule_commit(&commit, parent, path) ? tree_of_commit(source, &commit) : NULL;
}

/* A build may have put a link on the way, and removing or writing through it would leave the tree.
 */
static bool is_reached_directly(const char *folder)
{
    char *resolved = realpath(folder, NULL);
    bool direct = resolved && strcmp(resolved, folder) == 0;
    free(resolved);
    return direct;
}

static int remove_if_dropped(const char *parent, const git_tree_entry *entry, void *data)
{
    struct level *level = data;
    if (git_tree_entry_type(entry) != GIT_OBJECT_COMMIT) {
        return 0;
    }
    git_oid commit;
    char *path = format_text("%s%s", parent, git_tree_entry_name(entry));
    char *folder = format_text("%s/%s", level->folder, path);
    if (!submodule_commit(&commit, level->tree, path) && is_reached_directly(folder)) {
        level->failed |= folder_remove(folder, level->error) < 0;
    }
    free(folder);
    free(path);
    return 0;
}

static int note_lfs_pointer(const char *parent, const git_tree_entry *entry, void *data)
{
    struct level *level = data;
    struct checkout *checkout = level->checkout;
    if (git_tree_entry_type(entry) != GIT_OBJECT_BLOB) {
        return 0;
    }
    struct stat file;
    git_blob *blob = NULL;
    char *path = format_text("%s/%s%s", level->folder, parent, git_tree_entry_name(entry));
    if (lstat(path, &file) == 0 && file.st_size < MAX_LFS_POINTER_BYTES &&
        git_blob_lookup(&blob, level->source, git_tree_entry_id(entry)) == 0 &&
        git_blob_rawsize(blob) > strlen(LFS_SIGNATURE) &&
        memcmp(git_blob_rawcontent(blob), LFS_SIGNATURE, strlen(LFS_SIGNATURE)) == 0 &&
        checkout->lfs_pointers++ == 0) {
        snprintf(checkout->first_lfs_pointer, sizeof checkout->first_lfs_pointer, "%s",
                 path + strlen(checkout->folder) + 1);
    }
    git_blob_free(blob);
    free(path);
    return 0;
}

/* Made anew each time, so that nothing a build wrote into .git is ever read. */
static int create_target(struct level *level)
{
    char *git_folder = format_text("%s/.git", level->folder);
    char *alternates = format_text("%s/objects/info/alternates", git_folder);
    git_repository *created = NULL;
    int status = folder_remove(git_folder, level->error);
    if (status == 0 && git_repository_init(&created, level->folder, false) != 0) {
        status = fail(level->error, "cannot make %s: %s", git_folder, libgit2_message());
    }
    git_repository_free(created);
    FILE *out = status == 0 ? fopen(alternates, "we") : NULL;
    if (out) {
        fprintf(out, "%sobjects\n", git_repository_commondir(level->source));
    }
    if (status == 0 && (!out || fclose(out) != 0)) {
        status = fail(level->error, "cannot write %s: %s", alternates, strerror(errno));
    }
    if (status == 0 && git_repository_open(&level->target, level->folder) != 0) {
        status = fail(level->error, "cannot open %s: %s", git_folder, libgit2_message());
    }
    free(alternates);
    free(git_folder);
    return status;
}

static int write_files(struct level *level, const git_oid *commit)
{
    git_checkout_options options;
    git_checkout_options_init(&options, GIT_CHECKOUT_OPTIONS_VERSION);
    git_tree *tree = NULL;
    git_index *index = NULL;
    options.checkout_strategy = GIT_CHECKOUT_FORCE;
    bool written =
        git_tree_lookup(&tree, level->target, git_tree_id(level->tree)) == 0 &&
        git_repository_index(&index, level->target) == 0 &&
        (!level->previous ||
         (git_tree_lookup(&options.baseline, level->target, git_tree_id(level->previous)) == 0 &&
          git_index_read_tree(index, options.baseline) == 0 && git_index_write(index) == 0)) &&
        git_checkout_tree(level->target, (git_object *)tree, &options) == 0 &&
        git_repository_set_head_detached(level->target, commit) == 0;
    int status = written ? 0
                         : fail(level->error, "cannot check out %.10s: %s", git_oid_tostr_s(commit),
                                libgit2_message());
    git_index_free(index);
    git_tree_free(options.baseline);
    git_tree_free(tree);
    return status;
}

/* "../x" and "./x" start from the URL of the repository above. */
static char *absolute_url(const char *parent, const char *url)
{
    if (!parent || (strncmp(url, "./", 2) != 0 && strncmp(url, "../", 3) != 0)) {
        return copy_text(url);
    }
    int length = (int)strlen(parent);
    length -=
        length >= 2 && strcmp(parent + length - 2, "/.") == 0; /* as `git clone .` leaves it */
    for (; strncmp(url, "./", 2) == 0 || strncmp(url, "../", 3) == 0; url = strchr(url, '/') + 1) {
        while (length > 0 && parent[length - 1] == '/') {
            length--;
        }
        while (url[1] == '.' && length > 0 && !strchr("/:", parent[length - 1])) {
            length--;
        }
    }
    bool ends_a_part = length > 0 && strchr("/:", parent[length - 1]);
    return format_text("%.*s%s%s", length, parent, ends_a_part ? "" : "/", url);
}

/* A stranger's .gitmodules could otherwise make this host fetch from anywhere, files included. */
static bool may_fetch(const struct level *level)
{
    if (!level->checkout->trusted) {
        return true;
    }
    const git_tree_entry *ours = git_tree_entry_byname(level->tree, ".gitmodules");
    const git_tree_entry *trusted =
        level->trusted ? git_tree_entry_byname(level->trusted, ".gitmodules") : NULL;
    return ours && trusted && git_oid_equal(git_tree_entry_id(ours), git_tree_entry_id(trusted));
}

/* The user's own copy of the submodule if it has the commit, and else a mirror. */
static int open_source(struct level *inner, const struct level *outer, git_submodule *submodule,
                       const git_oid *commit)
{
    const char *work_tree = git_repository_workdir(outer->source);
    const char *name = git_submodule_name(submodule);
    struct words places = {0};
    words_add(&places, "%smodules/%s", git_repository_path(outer->source), name);
    words_add(&places, "%smodules/%s", git_repository_commondir(outer->source), name);
    size_t git_folders = places.count;
    if (work_tree) {
        words_add(&places, "%s%s", work_tree, git_submodule_path(submodule));
    }
    for (size_t i = 0; i < places.count && !inner->tree; i++) {
        git_repository_free(inner->source);
        inner->source = NULL;
        /* As bare, because a submodule that was removed keeps its objects and has no work tree. */
        (i < git_folders ? git_repository_open_bare : git_repository_open)(&inner->source,
                                                                           places.items[i]);
        inner->tree = tree_of_commit(inner->source, commit);
    }
    words_free(&places);
    if (inner->tree) {
        return 0;
    }
    git_repository_free(inner->source);
    inner->source = NULL;
    if (!inner->url) {
        return fail(inner->error, ".gitmodules gives it no URL");
    }
    if (!may_fetch(outer)) {
        return fail(inner->error, "unmerged code that changes .gitmodules gets nothing fetched");
    }
    if (mirror_open(&inner->source, inner->checkout->mirror_folder, inner->url, commit,
                    inner->error) < 0) {
        return -1;
    }
    inner->tree = tree_of_commit(inner->source, commit);
    return 0;
}

static void free_level(struct level *level)
{
    git_tree_free(level->tree);
    git_tree_free(level->previous);
    git_tree_free(level->trusted);
    git_repository_free(level->target);
}

static int check_out_submodule(git_submodule *submodule, const char *name, void *data)
{
    struct level *outer = data;
    struct error *error = outer->error;
    const char *path = git_submodule_path(submodule);
    git_oid commit;
    if (!submodule_commit(&commit, outer->tree, path)) {
        return 0;
    }
    const char *written_url = git_submodule_url(submodule);
    char *url = written_url ? absolute_url(outer->url, written_url) : NULL;
    char *folder = format_text("%s/%s", outer->folder, path);
    struct level inner = {outer->checkout, error, .url = url, .folder = folder,
                          .depth = outer->depth + 1};
    int status = inner.depth > MAX_SUBMODULE_DEPTH || !is_reached_directly(folder)
                     ? fail(error, "it is nested too deep, or lies behind a link")
                     : open_source(&inner, outer, submodule, &commit);
    if (status < 0) {
        error_set(error, NULL, "submodule %s: %s; run git submodule update --init --recursive",
                  name, error->message);
    } else {
        inner.previous = submodule_tree(inner.source, outer->previous, path);
        inner.trusted = submodule_tree(inner.source, outer->trusted, path);
        status = !inner.previous && folder_remove(folder, error) < 0
                     ? -1
                     : check_out_level(&inner, &commit);
    }
    free_level(&inner);
    git_repository_free(inner.source);
    free(folder);
    free(url);
    outer->failed = status < 0;
    return status;
}

static int check_out_level(struct level *level, const git_oid *commit)
{
    if (level->previous) {
        git_tree_walk(level->previous, GIT_TREEWALK_PRE, remove_if_dropped, level);
    }
    if (level->failed || create_target(level) < 0 || write_files(level, commit) < 0) {
        return -1;
    }
    git_tree_walk(level->tree, GIT_TREEWALK_PRE, note_lfs_pointer, level);
    if (git_submodule_foreach(level->target, check_out_submodule, level) != 0) {
        return level->failed ? -1
                             : fail(level->error, "cannot read .gitmodules: %s", libgit2_message());
    }
    return 0;
}

static git_tree *tree_of_revision(const struct repo *repo, const struct revision *revision)
{
    git_oid commit;
    return revision && git_oid_fromstr(&commit, revision->commit) == 0
               ? tree_of_commit(repo->git, &commit)
               : NULL;
}

int repo_checkout(struct checkout *checkout, const struct repo *repo, struct error *error)
{
    git_remote *origin = NULL;
    git_oid commit;
    git_oid_fromstr(&commit, checkout->revision->commit);
    git_remote_lookup(&origin, repo->git, "origin");
    struct level top = {checkout,
                        error,
                        repo->git,
                        .url = origin ? git_remote_url(origin) : repo->work_tree,
                        .folder = checkout->folder,
                        .tree = tree_of_revision(repo, checkout->revision),
                        .previous = tree_of_revision(repo, checkout->previous),
                        .trusted = tree_of_revision(repo, checkout->trusted)};
    int status = top.tree ? check_out_level(&top, &commit)
                          : fail(error, "cannot read commit %.10s: %s", checkout->revision->commit,
                                 libgit2_message());
    free_level(&top);
    git_remote_free(origin);
    return status;
}
