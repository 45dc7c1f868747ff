#include "runner/command.h"

#include "core/text.h"
#include "runner/reasons.h"
#include "sys/clock.h"

#include <ctype.h>
#include <stdlib.h>

static void add_parameters(json_t *env, json_t *parameters)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (parameters, name, value) {
        char *variable = format_text("ABBENCH_PARAM_%s", name);
        for (char *letter = variable; *letter; letter++) {
            *letter = (char)toupper((unsigned char)*letter);
        }
        json_object_set_new(env, variable,
                            json_is_string(value)
                                ? json_incref(value)
                                : json_sprintf("%lld", json_integer_value(value)));
        free(variable);
    }
}

/* Both or neither: a shell's start-up on one side alone would count against it. */
static bool either_needs_shell(const struct benchmark *benchmark)
{
    bool needed = false;
    for (int side = 0; side < SIDES; side++) {
        struct arm_settings arm = benchmark_arm(benchmark, side);
        needed |= process_needs_shell(arm.run);
    }
    return needed;
}

static void record_settings(struct arm_record *record, const struct arm_settings *settings)
{
    char *command = text_as_utf8(settings->run);
    free(record->command);
    record->command = command;
    json_object_set_new(record->details, "env", json_copy(settings->env));
    json_object_set_new(record->details, "setup", json_of_text(settings->setup));
    json_object_set_new(record->details, "prepare", json_of_text(settings->prepare));
    json_object_set_new(record->details, "require_gpu", json_boolean(settings->require_gpu));
}

int command_open(struct timed_command *command, const struct placement *placement,
                 struct trial *trial, enum side side, struct error *error)
{
    const struct benchmark *benchmark = placement->benchmark;
    command->workspace = placement->workspace;
    command->settings = benchmark_arm(benchmark, side);
    command->settings.env = benchmark_arm_env(benchmark, side);
    command->record = &trial->arms[side];
    command->step = (struct step){
        "the command",          command->settings.run,        !either_needs_shell(benchmark),
        placement->trees[side], .env = command->settings.env, .timeout = trial->plan.timeout};
    record_settings(command->record, &command->settings);
    json_object_set_new(command->record->details, "sandboxed",
                        json_boolean(command->workspace->sandbox));
    add_parameters(command->step.env, trial->parameters);
    return pattern_compile(&command->fail_on, benchmark->fail_on, error) < 0
               ? -1
               : pattern_compile(&command->expect, benchmark->expect, error);
}

void command_close(struct timed_command *command)
{
    capture_free(&command->capture);
    json_decref(command->settings.env);
    pattern_free(command->fail_on);
    pattern_free(command->expect);
    free(command->forbidden_line);
}

static int run_untimed(struct timed_command *command, const char *what, const char *line,
                       struct error *error)
{
    struct step step = command->step;
    step.what = what;
    step.command = line;
    step.without_shell = false;
    return line ? workspace_run_step(command->workspace, &step, error) : 0;
}

int command_prepare(struct timed_command *command, uint32_t seed, struct error *error)
{
    if (command->settings.setup && !command->is_set_up) {
        int64_t started = clock_ns();
        if (run_untimed(command, "the set-up", command->settings.setup, error) < 0) {
            return -1;
        }
        json_object_set_new(command->record->details, "setup_ns",
                            json_integer(clock_ns() - started));
        command->is_set_up = true;
    }
    json_object_set_new(command->step.env, "ABBENCH_SEED", json_of_u64(seed));
    return run_untimed(command, "the prepare step", command->settings.prepare, error);
}

static void read_line(void *data, const char *line)
{
    struct timed_command *command = data;
    if (!command->forbidden_line && pattern_matches(command->fail_on, line)) {
        command->forbidden_line = copy_text(line);
    }
    if (!command->expected_line_seen) {
        command->expected_line_seen = pattern_matches(command->expect, line);
    }
    if (command->on_line) {
        command->on_line(command->data, line);
    }
}

static int check_lines(const struct timed_command *command, struct error *error)
{
    if (pattern_gave_up(command->fail_on) || pattern_gave_up(command->expect)) {
        return fail_because(error, REASON_FAILED,
                            "fail_on or expect was too costly to match; simplify the pattern");
    }
    if (command->forbidden_line) {
        return fail_because(error, REASON_FAIL_ON, "the line '%.300s' matches fail_on",
                            command->forbidden_line);
    }
    if (command->expect && !command->expected_line_seen) {
        return fail_because(error, REASON_EXPECT, "no line matches expect");
    }
    return 0;
}

int command_execute(struct timed_command *command, struct error *error)
{
    struct capture *capture = &command->capture;
    capture->on_line = command->on_line || command->fail_on || command->expect ? read_line : NULL;
    capture->data = command;
    command->expected_line_seen = false;
    replace_text(&command->forbidden_line, NULL);
    if (workspace_run(&command->result, command->workspace, &command->step, capture, error) < 0) {
        return -1;
    }
    capture_finish(capture);
    return check_lines(command, error) < 0 ? fail_with_log(capture, error) : 0;
}
