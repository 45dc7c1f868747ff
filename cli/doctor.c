#include "runner/doctor.h"
#include "cli/commands.h"
#include "cli/measuring.h"
#include "cli/output.h"
#include "cli/place.h"
#include "core/phrases.h"
#include "core/text.h"
#include "kernels/cuda/devices.h"

static void check_sandbox(json_t *checks)
{
    struct error failure = {0};
    struct place place = {.is_sandboxed = true};
    sandbox_init(&place.sandbox);
    bool works = place_open(&place, NULL, NULL, &failure) == 0;
    doctor_note(checks, "sandbox", works, "%s", works ? "bubblewrap works" : failure.message);
    place_close(&place);
}

static void add_noise_floor(json_t *noise, json_t *checks, const char *backend)
{
    struct error failure = {0};
    output_message(phrase_of("timing %s against itself", backend).text);
    json_t *measured = doctor_noise_floor(backend, measuring_default_plan().seed, &failure);
    if (measured) {
        json_array_append_new(noise, measured);
    } else {
        doctor_note(checks, backend, false, "%s", failure.message);
    }
}

static void print_text(const json_t *checks, const json_t *noise)
{
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        printf("%-8s %-9s ", json_member_text(check, "status", ""),
               json_member_text(check, "check", ""));
        text_write_plain(stdout, json_member_text(check, "message", ""), "\n                   ");
        putchar('\n');
    }
    for (size_t i = 0; i < json_array_size(noise); i++) {
        const json_t *row = json_array_get(noise, i);
        printf("\nNoise floor on %s: %s. Smaller changes need more than %g pairs.\n"
               "  A against A gave %s to %s; single runs vary by %s.\n",
               json_member_text(row, "backend", ""),
               phrase_percent(json_member_number(row, "floor_pct")).text,
               json_member_number(row, "pairs"),
               phrase_change(json_member_number(row, "low_pct")).text,
               phrase_change(json_member_number(row, "high_pct")).text,
               phrase_percent(json_member_number(row, "jitter_pct")).text);
    }
}

static int run(const struct arguments *arguments, struct error *error)
{
    const char *why_none = NULL;
    if (measuring_take_turn(error) < 0) {
        return -1;
    }
    json_t *checks = json_array();
    json_t *noise = json_array();
    doctor_check_settings(checks, "");
    doctor_check_activity(checks);
    doctor_check_gpus(checks);
    check_sandbox(checks);
    if (!option_value(arguments, "quick")) {
        add_noise_floor(noise, checks, "cpu");
        if (cuda_device_count(&why_none) > 0) {
            add_noise_floor(noise, checks, "cuda");
        }
    }
    if (option_value(arguments, "json")) {
        output_json(json_pack("{sO sO}", "checks", checks, "noise", noise));
    } else {
        print_text(checks, noise);
    }
    json_decref(checks);
    json_decref(noise);
    return EXIT_DONE;
}

static const struct option options[] = {
    {"quick", NULL, "do not measure the noise floor"},
    {0},
};

const struct command doctor_command = {
    .name = "doctor",
    .operand_names = "",
    .summary = "Say what is missing or will add noise, and measure the noise floor",
    .shared_options = TAKES_JSON,
    .options = options,
    .run = run,
};
