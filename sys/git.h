/* Reading a user's repository through libgit2. Nothing here writes to it. */
#ifndef SYS_GIT_H
#define SYS_GIT_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>

#define FETCH_ARGUMENT "--internal-fetch"

struct repo;

struct revision {
    char commit[41];
    char tree[41];
};

/* The repository that holds `path`. */
int repo_open(struct repo **repo, const char *path, struct error *error);
void repo_close(struct repo *repo);

/* Without a trailing slash. */
const char *repo_work_tree(const struct repo *repo);

/* Whether tracked files differ from HEAD. */
bool repo_has_changes(const struct repo *repo);

int repo_resolve(struct revision *revision, const struct repo *repo, const char *name,
                 struct error *error);

/* With origin's default branch, or else main, master or trunk. */
int repo_merge_base(struct revision *base, const struct repo *repo, const struct revision *head,
                    struct error *error);

/* Leaves *bytes NULL if the commit has no such file. The caller frees it. */
int repo_read_file(char **bytes, size_t *size, const struct repo *repo,
                   const struct revision *revision, const char *path, size_t limit,
                   struct error *error);

struct checkout {
    const char *folder;
    const struct revision *revision;
    /* What the folder holds, or NULL if nothing. Files that both have keep their times. */
    const struct revision *previous;
    const char *mirror_folder; /* where submodules that the repository lacks are fetched to */
    /* If set, submodules are fetched only where .gitmodules is as this revision has it. */
    const struct revision *trusted;

    size_t lfs_pointers;
    char first_lfs_pointer[256];
};

/* Submodules too. The folder becomes a repository that borrows the user's objects. */
int repo_checkout(struct checkout *checkout, const struct repo *repo, struct error *error);

/* What main() does when given FETCH_ARGUMENT. Returns the exit status. */
int repo_fetch_main(void);

#endif
