/* One arm's command: its untimed steps, its execution, and the lines it must or must not print. */
#ifndef RUNNER_COMMAND_H
#define RUNNER_COMMAND_H

#include "core/benchmark.h"
#include "core/pattern.h"
#include "runner/workspace.h"

/* A benchmark and the place where it runs. */
struct placement {
    const struct benchmark *benchmark;
    struct workspace *workspace;
    enum tree trees[SIDES];
    enum tree checker; /* whose build runs `check` and holds the reference */
};

struct timed_command {
    /* Optional: sees every line of a successful execution. */
    void (*on_line)(void *data, const char *line);
    void *data;

    /* Of the latest execution. */
    struct capture capture;
    struct process_result result;

    struct workspace *workspace;
    struct arm_settings settings;
    struct arm_record *record;
    struct step step;
    struct pattern *fail_on, *expect;
    char *forbidden_line;
    bool expected_line_seen;
    bool is_set_up;
};

/* The trial's parameters must be complete. Close the command even after a failure. */
int command_open(struct timed_command *command, const struct placement *placement,
                 struct trial *trial, enum side side, struct error *error);
void command_close(struct timed_command *command);

/* Runs `setup` the first time, and then `prepare`. */
int command_prepare(struct timed_command *command, uint32_t seed, struct error *error);

int command_execute(struct timed_command *command, struct error *error);

#endif
