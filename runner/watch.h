/* The machine watch: which device an arm really used, and whether anything disturbed a block. */
#ifndef RUNNER_WATCH_H
#define RUNNER_WATCH_H

#include "core/trial.h"

struct watch;

/* One for the whole process, since it must know which CUDA contexts are this process's own. */
struct watch *watch_open(void);
void watch_close(struct watch *watch);

/* Once the arms are open. */
void watch_begin_trial(struct watch *watch, struct trial *trial);

void watch_begin_execution(struct watch *watch, enum side side);
void watch_end_execution(struct watch *watch, enum side side);

/* Fails if the arm must use a GPU and the execution that just ended was not seen on one. */
int watch_check_gpu_use(const struct watch *watch, enum side side, struct error *error);

void watch_begin_block(struct watch *watch);

/* Gives the block its readings, and sets it aside if it was disturbed. */
void watch_end_block(struct watch *watch, struct block *block);

/* Records the machine's readings, and each command arm's back end. */
void watch_end_trial(struct watch *watch);

#endif
