/* bubblewrap around code that nobody has reviewed. docs/sandbox.md says what it stops. */
#ifndef RUNNER_SANDBOX_H
#define RUNNER_SANDBOX_H

#include "core/memory.h"
#include "sys/process.h"

/* Where a step finds its folders inside. */
#define SANDBOX_TREE "/abbench/tree"
#define SANDBOX_JUDGED "/abbench/output"
#define SANDBOX_SHARED "/abbench/shared"

struct sandbox {
    /* The operator's choices. */
    struct words mounts;    /* read-only, at their own paths */
    struct words variables; /* names to pass on */
    bool build_has_network;
    uint64_t memory_bytes;
    unsigned processes;

    struct words private_paths; /* covered even where a mount would show them */
    struct words common_arguments;
    struct words launcher_environment;
    unsigned user; /* that commands run as when abbench is root; else 0 */
};

/* The folders of one step. Only `tree` and `scratch` are required. */
struct sandbox_view {
    const char *tree;
    const char *scratch; /* holds tmp/ and shm/ */
    const char *judged;
    const char *shared;
    bool makes_shared;
    bool building; /* the network may be allowed */
};

/* Sets the default limits. */
void sandbox_init(struct sandbox *sandbox);
void sandbox_free(struct sandbox *sandbox);

/* A path that does not exist is ignored. */
void sandbox_keep_private(struct sandbox *sandbox, const char *path);

/* Once the choices are made: finds bubblewrap and checks the mounts. */
int sandbox_prepare(struct sandbox *sandbox, struct error *error);

/* The command line that starts a supervisor inside. */
struct words sandbox_launcher(const struct sandbox *sandbox, const struct sandbox_view *view);

/* The variables that every step inside starts from. */
struct words sandbox_environment(const struct sandbox *sandbox);

#endif
