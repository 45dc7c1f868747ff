/* A run as --json and the HTTP API show it. docs/json.md lists the fields. */
#ifndef CORE_RUN_JSON_H
#define CORE_RUN_JSON_H

#include "core/trial.h"

/* A list leaves out the samples, the blocks and the paired tests. */
enum run_detail { RUN_IN_LIST, RUN_IN_FULL };

json_t *run_to_json(const struct trial *trial, size_t run, enum run_detail detail);

#endif
