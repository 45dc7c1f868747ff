#include "cli/measuring.h"

#include "cli/database.h"
#include "cli/output.h"
#include "core/memory.h"
#include "core/phrases.h"
#include "core/report.h"
#include "core/run_json.h"
#include "core/text.h"
#include "sys/clock.h"
#include "sys/interrupt.h"
#include "sys/turn.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

struct plan measuring_default_plan(void)
{
    uint64_t seed = 0;
    if (getrandom(&seed, sizeof seed, 0) != sizeof seed) {
        seed = (uint64_t)clock_ns();
    }
    return plan_defaults(seed);
}

int measuring_apply_options(struct plan *plan, const struct arguments *arguments,
                            struct error *error)
{
    for (const struct plan_setting *setting = plan_settings; setting->key; setting++) {
        const char *value = option_value(arguments, setting->key);
        if (value && setting->set(plan, value, error) < 0) {
            return option_blame(setting->key, error);
        }
    }
    return plan_finish(plan, error);
}

static char *quoted_command_line(char **words)
{
    char *line = NULL;
    size_t length = 0;
    FILE *out = require_memory(open_memstream(&line, &length));
    fputs("abbench", out);
    while (*++words) {
        fputc(' ', out);
        text_write_shell_word(out, *words);
    }
    fclose(out);
    return line;
}

static int markdown_failure(const char *path, struct error *error)
{
    return fail(error, "--markdown: cannot write %s: %s; name a file in a writable folder", path,
                strerror(errno));
}

/* Changes no file that exists, and leaves none that did not. */
static int check_writable(const char *path, struct error *error)
{
    int created = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (created >= 0) {
        close(created);
        unlink(path);
        return 0;
    }
    if (errno != EEXIST || access(path, W_OK) != 0) {
        return markdown_failure(path, error);
    }
    int folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        close(folder);
        errno = EISDIR;
        return markdown_failure(path, error);
    }
    return 0;
}

static void announce_wait(pid_t holder)
{
    output_message(holder ? phrase_of("waiting for process %d, which is measuring", holder).text
                          : "waiting for another process, which is measuring");
}

int measuring_take_turn(struct error *error)
{
    interrupt_catch();
    turn_take(announce_wait);
    return interrupt_requested() ? fail(error, "interrupted") : 0;
}

int measuring_begin(struct attempt *attempt, const struct arguments *arguments, struct error *error)
{
    const char *markdown = option_value(arguments, "markdown");
    attempt->on_progress = output_progress;
    attempt->report.invocation = quoted_command_line(arguments->words);
    if ((markdown && check_writable(markdown, error) < 0) ||
        database_open(&attempt->store, arguments, STORE_CREATE, error) < 0) {
        return -1;
    }
    return measuring_take_turn(error);
}

static void print_json(const struct attempt *attempt)
{
    json_t *runs = json_array();
    for (size_t i = 0; i < attempt->trial_count; i++) {
        for (size_t run = 0; run < attempt->trials[i]->run_count; run++) {
            json_array_append_new(runs, run_to_json(attempt->trials[i], run, RUN_IN_FULL));
        }
    }
    json_t *new_names = json_array();
    for (size_t i = 0; i < attempt->new_benchmarks.count; i++) {
        json_array_append_new(new_names, json_of_text(attempt->new_benchmarks.items[i]));
    }
    output_json(json_pack("{so so}", "runs", runs, "new", new_names));
}

static void print_text(const struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->trial_count; i++) {
        fputs(i > 0 ? "\n" : "", stdout);
        report_write_text(stdout, attempt->trials[i], 0);
    }
    for (size_t i = 0; i < attempt->new_benchmarks.count; i++) {
        printf("%s%s: " REPORT_NEW_BENCHMARK "\n", i == 0 && attempt->trial_count ? "\n" : "",
               attempt->new_benchmarks.items[i]);
    }
}

static int write_markdown(const struct attempt *attempt, const char *path, struct error *error)
{
    FILE *out = fopen(path, "we");
    if (!out) {
        return markdown_failure(path, error);
    }
    report_write_markdown(out, attempt->trials, attempt->trial_count, &attempt->new_benchmarks);
    bool written = !ferror(out);
    return fclose(out) == 0 && written ? 0 : markdown_failure(path, error);
}

static int exit_code_of(const struct attempt *attempt)
{
    int code = EXIT_DONE;
    for (size_t i = 0; i < attempt->trial_count; i++) {
        const struct trial *trial = attempt->trials[i];
        for (size_t run = 0; run < trial->run_count && trial->runs[run].judged; run++) {
            struct verdict verdict = verdict_of(trial, run);
            if (verdict.kind == VERDICT_INVALID || verdict.gate == GATE_FAIL) {
                return EXIT_REJECTED;
            }
            code = verdict.gate == GATE_UNDECIDED ? EXIT_UNDECIDED : code;
        }
    }
    return code;
}

int measuring_end(struct attempt *attempt, const struct arguments *arguments, int status,
                  struct error *error)
{
    const char *markdown = option_value(arguments, "markdown");
    output_clear_progress();
    if (status == 0) {
        (option_value(arguments, "json") ? print_json : print_text)(attempt);
        fflush(stdout);
        status = markdown ? write_markdown(attempt, markdown, error) : 0;
    }
    status = status < 0 ? status : exit_code_of(attempt);
    attempt_close(attempt);
    return status;
}
