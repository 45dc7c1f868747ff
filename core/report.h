/* Reports for people. */
#ifndef CORE_REPORT_H
#define CORE_REPORT_H

#include "core/memory.h"
#include "core/trial.h"

#include <stdio.h>

#define REPORT_NEW_BENCHMARK "new. Only the head has it, so it runs only when named."

/* One run's verdict, with the trial's other metrics beside it. */
void report_write_text(FILE *out, const struct trial *trial, size_t run);

/* A table of every judged run, with the details folded away below it. */
void report_write_markdown(FILE *out, struct trial *const *trials, size_t count,
                           const struct words *new_benchmarks);

#endif
