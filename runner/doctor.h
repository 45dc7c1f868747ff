/* What on this host will add noise, and how much there is. */
#ifndef RUNNER_DOCTOR_H
#define RUNNER_DOCTOR_H

#include "core/error.h"
#include "core/json.h"

#include <stdbool.h>

/* Appends {"check", "status": "ok" or "warning", "message"}. */
void doctor_note(json_t *checks, const char *check, bool is_fine, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* /sys and /proc are looked up under `root`, which is "" outside tests. */
void doctor_check_settings(json_t *checks, const char *root);

/* Watches the idle machine for a moment. */
void doctor_check_activity(json_t *checks);
void doctor_check_gpus(json_t *checks);

/* Times the grind workload on one back end against itself. NULL after a failure. */
json_t *doctor_noise_floor(const char *backend, uint64_t seed, struct error *error);

#endif
