/* The data model in memory. Each struct owns what it points to. */
#ifndef CORE_TRIAL_H
#define CORE_TRIAL_H

#include "core/plan.h"

typedef char id_text[37];   /* a UUID; the store assigns it */
typedef char time_text[25]; /* 2026-01-31T12:00:00.000Z; likewise */

enum side { SIDE_A, SIDE_B };
enum { SIDES = 2, BLOCK_PAIRS = 2, BLOCK_EXECUTIONS = 4 };

enum trial_state { STATE_RUNNING, STATE_DONE, STATE_INTERRUPTED, STATE_CANCELLED, STATE_COUNT };

/* Why sampling ended. */
#define STOP_DECIDED "decided"
#define STOP_PAIRS "pairs" /* the last look was reached */
#define STOP_TIME "max_time"
#define STOP_RESOLUTION "resolution" /* the printed values are too coarse for more runs to help */
#define STOP_UNSETTLED "unsettled"   /* a block was disturbed on every try */
#define STOP_INVALID "invalid"
#define STOP_INTERRUPTED "interrupted"

/* One invocation or job, and the attempt at it that a trial belongs to. */
struct report {
    id_text id, attempt_id;
    char *invocation; /* the command line */
    char *repository, *base, *head, *suite_text;
    json_t *host;
};

/* What an arm was. */
struct arm_record {
    char *commit, *tree, *command;
    char *backend; /* that really did the work */
    json_t *device;
    json_t *details; /* an object; its members are shown beside the fields above */
};

/* One metric of a trial. */
struct run {
    id_text id;
    char *metric, *unit;
    bool higher_is_better;
    bool judged; /* shares the error budget and decides when to stop; the rest only inform */
    bool exact;
    bool self_reported;
    struct gate gate;
};

struct sample {
    double value;      /* NAN if the execution gave none */
    double resolution; /* one unit of its last printed digit; 0 if measured */
};

struct block {
    unsigned number; /* in the plan's schedule; a rerun repeats it */
    bool mirrored;
    char *set_aside;        /* the reason, or NULL */
    json_t *readings;       /* of the machine, or NULL */
    struct sample *samples; /* by execution in the order they ran, then by run */
};

struct trial {
    id_text id;
    struct report report;
    char *benchmark;
    json_t *parameters;
    struct plan plan;
    struct arm_record arms[SIDES];
    struct run *runs; /* the judged ones first */
    size_t run_count;
    struct block *blocks; /* in the order they ran */
    size_t block_count;

    enum trial_state state;
    char *stop_reason;
    json_t *reasons; /* [{"code", "message"}] from the runner */
    json_t *machine; /* what the machine watch saw, or NULL */
    time_text started_at, finished_at;
};

extern const char *const trial_state_names[STATE_COUNT];
extern const char *const side_names[SIDES]; /* "a", "b" */

static inline char side_letter(enum side side)
{
    return side == SIDE_A ? 'A' : 'B';
}

void report_copy(struct report *copy, const struct report *report);
void report_free(struct report *report);

struct trial *trial_new(const char *benchmark, const struct plan *plan);
void trial_free(struct trial *trial);

/* Adds a metric that only informs. The pointer lasts until the next is added. */
struct run *trial_add_run(struct trial *trial, const char *metric, const char *unit);

/* Adds a metric that is judged, and carries the plan's gate. */
struct run *trial_add_judged_run(struct trial *trial, const char *metric, const char *unit);

/* Its samples are all NAN. Add every run first. */
struct block *trial_add_block(struct trial *trial, unsigned number, bool mirrored);
void trial_drop_last_block(struct trial *trial);

void trial_add_reason(struct trial *trial, const char *code, const char *message);
void trial_stop(struct trial *trial, enum trial_state state, const char *stop_reason);
bool trial_stopped_because(const struct trial *trial, const char *stop_reason);

/* The blocks that were not set aside. */
size_t trial_kept_blocks(const struct trial *trial);

enum side block_side_at(const struct block *block, unsigned position);

/* One execution's samples, a run each. */
struct sample *block_samples_at(const struct trial *trial, const struct block *block,
                                unsigned position);

/* One run's samples lined up by pair, so that [SIDE_A][i] and [SIDE_B][i] had the same input. */
struct pairs {
    double *values[SIDES];
    double finest_resolution[SIDES];
    size_t count;
    bool all_positive;
};

struct pairs trial_pairs(const struct trial *trial, size_t run, bool with_set_aside);
void pairs_free(struct pairs *pairs);

#endif
