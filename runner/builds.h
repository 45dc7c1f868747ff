/* Filling a workspace's trees: from the cache, or by checking out and building. */
#ifndef RUNNER_BUILDS_H
#define RUNNER_BUILDS_H

#include "core/suite.h"
#include "runner/build_cache.h"
#include "runner/workspace.h"
#include "sys/git.h"

struct builds {
    const struct suite *suite;
    const struct repo *repo;
    struct workspace *workspace;
    struct build_cache cache;
    bool rebuild; /* ignores what the cache holds */
    bool shows_output;
    double timeout;
    const struct revision *base; /* NULL if there is none */
    const struct revision *head;
    void (*on_message)(const char *message);

    /* For the base and the head, once they are there. */
    struct built {
        bool is_ready;
        struct digest_text key;
        json_t *facts; /* "cached", "build_s", and "lfs": a warning */
    } built[TREE_HEAD + 1];
    struct digest_text recipe;
};

/*
 * Builds the base if `with_base`, then the head on a copy of it, then runs the suite's `shared`. A
 * failure of the project's own has the code REASON_BUILD_FAILED, and names the side.
 */
int builds_make(struct builds *builds, bool with_base, bool with_head_copy, struct error *error);

const struct revision *builds_revision(const struct builds *builds, enum tree tree);

void builds_free(struct builds *builds);

#endif
