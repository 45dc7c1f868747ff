#ifndef SYS_GIT_INTERNAL_H
#define SYS_GIT_INTERNAL_H

#include "sys/git.h"

#include <git2.h>

struct repo {
    git_repository *git;
    char *work_tree;
};

/* libgit2's account of the call that just failed. */
const char *libgit2_message(void);

/* `repo` may be NULL, as may the result. */
git_tree *tree_of_commit(git_repository *repo, const git_oid *commit);

/* Opens a bare mirror of `url` that has `commit`, fetching in a child if it must. */
int mirror_open(git_repository **mirror, const char *mirror_folder, const char *url,
                const git_oid *commit, struct error *error);

#endif
