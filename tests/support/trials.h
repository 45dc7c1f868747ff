/* Trials made of chosen values. */
#ifndef TESTS_SUPPORT_TRIALS_H
#define TESTS_SUPPORT_TRIALS_H

#include "tests/support/test.h"

/* Takes settings as in "pairs=24 max_regression=2". */
struct plan plan_with(const char *settings);

/* A finished trial with one judged metric and no blocks. */
struct trial *trial_with(const char *settings);

/* In both pairs of the block, every metric has these values. */
struct block *add_block(struct trial *trial, double a, double b);

/* A takes 100 and B `b`, each block off by up to `noise` (a fraction), seeded. */
void add_noisy_blocks(struct trial *trial, unsigned count, double b, double noise);

/* From 0 to below 1. */
double random_unit(uint64_t *state);

bool has_reason(const struct trial *trial, const char *code);

#endif
