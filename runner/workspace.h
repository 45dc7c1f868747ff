/*
 * The folders that commands run in.
 *
 * Every tree is used at one and the same path: a sandbox mounts it there, and without one it is
 * renamed there before each step. So a path cannot make one side slower, and absolute paths that a
 * build has baked in lead to that side's own files.
 */
#ifndef RUNNER_WORKSPACE_H
#define RUNNER_WORKSPACE_H

#include "core/json.h"
#include "runner/sandbox.h"

enum tree {
    TREE_BASE,
    TREE_HEAD,
    TREE_HEAD_COPY, /* arm A's, when the head is compared with itself */
    TREES
};

/* All zero, it runs everything in the current folder. */
struct workspace {
    const struct sandbox *sandbox; /* or NULL */
    json_t *env;                   /* for every step; borrowed */
    char *root;
    char *stage, *shared;
    char *parked[TREES];
    enum tree staged; /* TREES for none */
    int lock_fd;
};

/* Claims and empties a folder under `cache`. A sandbox must be prepared, and is tried out. */
int workspace_open(struct workspace *workspace, const char *cache, const struct sandbox *sandbox,
                   struct error *error);
void workspace_close(struct workspace *workspace);

/* Where the tree is until the next step. */
const char *workspace_path(const struct workspace *workspace, enum tree tree);

/* Where steps see their own tree. */
const char *workspace_path_in_steps(const struct workspace *workspace);

/* Makes a tree that abbench wrote ready for steps, or an empty one if it does not exist. */
int workspace_hand_over(struct workspace *workspace, enum tree tree, struct error *error);

/* Undoes that, so that abbench can check files out into it. */
int workspace_take_back(struct workspace *workspace, enum tree tree, struct error *error);

/* The copy is ready for steps. */
int workspace_copy(struct workspace *workspace, enum tree from, enum tree to, struct error *error);

int workspace_remove(struct workspace *workspace, enum tree tree, struct error *error);

/* Opens a regular file of a tree to read, or gives -1 with errno. In a sandbox, links are refused.
 */
int workspace_open_file(const struct workspace *workspace, enum tree tree, const char *name);

struct step {
    const char *what; /* "the check", for messages */
    const char *command;
    bool without_shell;
    enum tree tree;
    const enum tree *judged; /* the tree that ABBENCH_OUTPUT names, if not this one */
    json_t *env;
    double timeout;
    bool building; /* may have the network */
    bool makes_shared;
    const void *input;
    size_t input_size;
};

/* Fails unless the command exits with 0; the message then ends with the end of its output. */
int workspace_run(struct process_result *result, struct workspace *workspace,
                  const struct step *step, struct capture *capture, struct error *error);

/* The same, where only success matters. */
int workspace_run_step(struct workspace *workspace, const struct step *step, struct error *error);

/* Adds the end of the output to the error's message. Returns -1. */
int fail_with_log(const struct capture *capture, struct error *error);

#endif
