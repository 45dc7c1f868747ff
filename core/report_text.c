#include "core/report.h"

#include "core/facts.h"
#include "core/memory.h"
#include "core/table.h"
#include "core/text.h"

#include <stdlib.h>

static void write_line(FILE *out, const char *label, const char *text)
{
    fprintf(out, "  %-10s", label);
    text_write_plain(out, text, "\n            ");
    fputc('\n', out);
}

static void write_facts(FILE *out, struct facts *facts)
{
    fputc('\n', out);
    for (size_t i = 0; i < facts->count; i++) {
        write_line(out, facts->items[i].label, facts->items[i].text);
    }
    facts_free(facts);
}

static void write_metrics(FILE *out, const struct trial *trial)
{
    struct phrase *cells = allocate(trial->run_count * METRIC_COLUMNS, sizeof *cells);
    for (size_t run = 0; run < trial->run_count; run++) {
        metric_cells(&cells[run * METRIC_COLUMNS], trial, run);
    }
    fputc('\n', out);
    table_write(out, "  ", "lrrrrrr", metric_headings, cells, trial->run_count);
    free(cells);
}

void report_write_text(FILE *out, const struct trial *trial, size_t run)
{
    const struct run *shown = &trial->runs[run];
    struct verdict verdict = verdict_of(trial, run);
    text_write_plain(out, trial->benchmark, " ");
    if (run > 0) {
        text_write_plain(out, phrase_of(" (%s)", shown->metric).text, " ");
    }
    fprintf(out, ": %s. %s.\n", phrase_outcome(trial, &verdict),
            phrase_finding(trial, run, &verdict).text);
    if (verdict.gate != GATE_NONE) {
        fprintf(out, "gate: %s (%s)\n", gate_result_names[verdict.gate],
                phrase_gate(&shown->gate).text);
    }

    struct facts facts = {0};
    facts_add_subject(&facts, trial);
    write_facts(out, &facts);
    if (verdict.pairs > 0 && verdict.kind != VERDICT_INVALID) {
        write_metrics(out, trial);
    }
    facts_add_statistics(&facts, trial, run, &verdict);
    facts_add_setting(&facts, trial, run);
    write_facts(out, &facts);

    json_t *reasons = verdict_reasons(trial, run, &verdict);
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        fputs(i == 0 ? "\n" : "", out);
        write_line(out, "Reason", json_member_text(json_array_get(reasons, i), "message", ""));
    }
    json_decref(reasons);
}
