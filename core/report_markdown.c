#include "core/report.h"

#include "core/facts.h"
#include "core/memory.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

static void write_cells(FILE *out, const struct phrase *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fputs("| ", out);
        text_write_markdown(out, cells[i].text);
        fputc(' ', out);
    }
    fputs("|\n", out);
}

static void write_summary_row(FILE *out, const struct trial *trial, size_t run)
{
    struct verdict verdict = verdict_of(trial, run);
    const struct run *judged = &trial->runs[run];
    struct phrase metric[METRIC_COLUMNS];
    metric_cells(metric, trial, run);
    const struct phrase none = phrase_of("-");
    bool invalid = verdict.kind == VERDICT_INVALID;
    const struct phrase cells[] = {
        run ? phrase_of("%s (%s)", trial->benchmark, judged->metric)
            : phrase_of("%s", trial->benchmark),
        phrase_of("%s", phrase_outcome(trial, &verdict)),
        verdict.gate == GATE_NONE ? none
                                  : phrase_of("%s (%s)", gate_result_names[verdict.gate],
                                              phrase_gate(&judged->gate).text),
        invalid ? none : metric[1],
        invalid ? none : metric[2],
        metric[3],
        phrase_ratio(verdict.speedup.estimate),
        phrase_range(verdict.speedup, phrase_ratio),
        phrase_of("%zu", verdict.pairs),
    };
    write_cells(out, cells, COUNT_OF(cells));
}

/* A reason's first line is a sentence, and any more is the end of a log. */
static void write_reasons(FILE *out, const struct trial *trial, const struct verdict *verdict)
{
    json_t *reasons = verdict_reasons(trial, 0, verdict);
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        char *message = copy_text(json_member_text(json_array_get(reasons, i), "message", ""));
        char *log = message;
        fputs("\nOn ", out);
        text_write_markdown(out, trial->benchmark);
        fputs(": ", out);
        text_write_markdown(out, strsep(&log, "\n"));
        fputc('\n', out);
        if (log) {
            fputc('\n', out);
            text_write_code_block(out, log);
        }
        free(message);
    }
    json_decref(reasons);
}

static void write_metrics(FILE *out, const struct trial *trial)
{
    for (size_t i = 0; i < METRIC_COLUMNS; i++) {
        fprintf(out, "| %s ", metric_headings[i]);
    }
    fputs("|\n|---|--:|--:|--:|--:|--:|--:|\n", out);
    for (size_t run = 0; run < trial->run_count; run++) {
        struct phrase cells[METRIC_COLUMNS];
        metric_cells(cells, trial, run);
        write_cells(out, cells, METRIC_COLUMNS);
    }
    fputc('\n', out);
}

static void write_details(FILE *out, const struct trial *trial)
{
    struct verdict verdict = verdict_of(trial, 0);
    fputs("\n#### ", out);
    text_write_markdown(out, trial->benchmark);
    fputs("\n\n", out);
    if (verdict.pairs > 0 && verdict.kind != VERDICT_INVALID) {
        write_metrics(out, trial);
    }
    struct facts facts = {0};
    facts_add_subject(&facts, trial);
    facts_add_statistics(&facts, trial, 0, &verdict);
    facts_add_setting(&facts, trial, 0);
    for (size_t i = 0; i < facts.count; i++) {
        fprintf(out, "- **%s**: ", facts.items[i].label);
        text_write_markdown(out, facts.items[i].text);
        fputc('\n', out);
    }
    facts_free(&facts);
}

void report_write_markdown(FILE *out, struct trial *const *trials, size_t count,
                           const struct words *new_benchmarks)
{
    fputs("| Benchmark | Verdict | Gate | A | B | Change | Speedup | Interval | Pairs |\n"
          "|---|---|---|--:|--:|--:|--:|--:|--:|\n",
          out);
    for (size_t i = 0; i < count; i++) {
        for (size_t run = 0; run < trials[i]->run_count && trials[i]->runs[run].judged; run++) {
            write_summary_row(out, trials[i], run);
        }
    }
    for (size_t i = 0; i < count; i++) {
        struct verdict verdict = verdict_of(trials[i], 0);
        write_reasons(out, trials[i], &verdict);
    }
    for (size_t i = 0; i < new_benchmarks->count; i++) {
        fputc('\n', out);
        text_write_markdown(out, new_benchmarks->items[i]);
        fputs(": " REPORT_NEW_BENCHMARK "\n", out);
    }
    fputs("\n<details><summary>Statistics and machine</summary>\n", out);
    for (size_t i = 0; i < count; i++) {
        write_details(out, trials[i]);
    }
    fputs("\n</details>\n", out);
}
