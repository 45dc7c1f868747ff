#include "core/phrases.h"

#include "core/memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct phrase phrase_of(const char *format, ...)
{
    struct phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

static struct phrase four_digits(double value, const char *unit)
{
    double size = fabs(value);
    const char *space = *unit ? " " : "";
    if (size >= 1e15 || (size < 1 && size > 0)) {
        return phrase_of("%.4g%s%s", value, space, unit);
    }
    int decimals = size >= 999.95 || size == 0 ? 0 : size >= 99.995 ? 1 : size >= 9.9995 ? 2 : 3;
    return phrase_of("%.*f%s%s", decimals, value, space, unit);
}

struct phrase phrase_quantity(double value, const char *unit)
{
    static const struct {
        double step;
        const char *names[5];
    } ladders[] = {{1000, {"ns", "us", "ms", "s"}},
                   {1000, {"H/s", "kH/s", "MH/s", "GH/s"}},
                   {1000, {"mJ", "J", "kJ"}},
                   {1024, {"B", "KiB", "MiB", "GiB"}}};
    if (isnan(value)) {
        return phrase_of("-");
    }
    for (size_t i = 0; i < COUNT_OF(ladders); i++) {
        const char *const *names = ladders[i].names;
        for (size_t rung = 0; names[rung]; rung++) {
            if (strcmp(names[rung], unit) != 0) {
                continue;
            }
            for (; fabs(value) >= ladders[i].step && names[rung + 1]; rung++) {
                value /= ladders[i].step;
            }
            for (; fabs(value) < 1 && value != 0 && rung > 0; rung--) {
                value *= ladders[i].step;
            }
            return four_digits(value, names[rung]);
        }
    }
    return four_digits(value, unit);
}

struct phrase phrase_ratio(double ratio)
{
    return isnan(ratio) ? phrase_of("-") : phrase_of("%sx", four_digits(ratio, "").text);
}

static int percent_decimals(double percent)
{
    return fabs(percent) < 9.995 || (percent < -99 && percent > -100) ? 2 : 1;
}

struct phrase phrase_change(double percent)
{
    return isnan(percent) ? phrase_of("-")
                          : phrase_of("%+.*f%%", percent_decimals(percent), percent);
}

struct phrase phrase_percent(double percent)
{
    return isnan(percent) ? phrase_of("-")
                          : phrase_of("%.*f%%", percent_decimals(percent), percent);
}

struct phrase phrase_range(struct interval interval, struct phrase (*end)(double))
{
    if (isnan(interval.low)) {
        return phrase_of("-");
    }
    return phrase_of("%s to %s", end(interval.low).text, end(interval.high).text);
}

const char *phrase_outcome(const struct trial *trial, const struct verdict *verdict)
{
    return verdict->kind == VERDICT_NONE ? trial_state_names[trial->state]
                                         : verdict_names[verdict->kind];
}

struct phrase phrase_finding(const struct trial *trial, size_t run, const struct verdict *verdict)
{
    double speedup = verdict->speedup.estimate;
    struct phrase change = phrase_change(change_pct(&trial->runs[run], speedup));
    switch (verdict->kind) {
    case VERDICT_FASTER:
    case VERDICT_SLOWER:
        return phrase_of("B is %s as fast as A (%s)", phrase_ratio(speedup).text, change.text);
    case VERDICT_SAME:
        return phrase_of("B is within %g%% of A", trial->plan.tolerance_pct);
    case VERDICT_INCONCLUSIVE:
        return isnan(speedup) ? phrase_of("There is nothing to compare")
                              : phrase_of("B looks %s as fast as A (%s), but that is not settled",
                                          phrase_ratio(speedup).text, change.text);
    case VERDICT_INVALID:
        return phrase_of("A failed or wrong run has no speed");
    default:
        return phrase_of("No verdict; %zu pairs are stored", verdict->pairs);
    }
}

struct phrase phrase_gate(const struct gate *gate)
{
    struct phrase speedup = phrase_of("at least %gx", gate->min_speedup);
    struct phrase regression = phrase_of("at most %g%% slower", gate->max_regression_pct);
    if (isnan(gate->min_speedup) || isnan(gate->max_regression_pct)) {
        return isnan(gate->min_speedup) ? regression : speedup;
    }
    return phrase_of("%s and %s", speedup.text, regression.text);
}

static void add_reason_if(bool applies, json_t *reasons, const char *code, struct phrase message)
{
    if (applies) {
        json_array_append_new(reasons, json_pack("{ss ss}", "code", code, "message", message.text));
    }
}

static struct phrase still_possible(const struct trial *trial, size_t run,
                                    const struct verdict *verdict)
{
    const char *next = "More pairs would narrow that.";
    if (trial_stopped_because(trial, STOP_DECIDED)) {
        next = "Sampling stopped because the gate was decided.";
    } else if (trial_stopped_because(trial, STOP_TIME)) {
        next = "The time ran out; raise --max-time to narrow that.";
    }
    struct interval change = change_interval_pct(&trial->runs[run], verdict->speedup);
    return phrase_of("A change from %s is still possible. %s",
                     phrase_range(change, phrase_change).text, trial->runs[run].judged ? next : "");
}

json_t *verdict_reasons(const struct trial *trial, size_t run, const struct verdict *verdict)
{
    json_t *reasons = json_copy(trial->reasons);
    bool open = verdict->kind == VERDICT_INCONCLUSIVE || verdict->gate == GATE_UNDECIDED;
    bool explained = verdict->too_coarse || verdict->total_misses_gate ||
                     verdict->set_aside_misses_gate || trial_stopped_because(trial, STOP_UNSETTLED);
    add_reason_if(verdict->basis == BASIS_INDICATIVE, reasons, "too_few_pairs",
                  phrase_of("A verdict needs %d pairs or more, and there are %zu. The interval is "
                            "only indicative.",
                            BLOCK_PAIRS * VERDICT_MIN_BLOCKS, verdict->pairs));
    add_reason_if(verdict->not_positive, reasons, "not_positive",
                  phrase_of("Some values are zero or missing, so they have no ratio."));
    add_reason_if(verdict->too_coarse, reasons, "too_coarse",
                  phrase_of("The values are printed with too few digits to decide this. Print "
                            "more, or declare a count exact."));
    add_reason_if(verdict->total_misses_gate, reasons, "total_misses_gate",
                  phrase_of("Typical runs pass the gate, but the totals give %s: some of B's runs "
                            "are much slower than the rest.",
                            phrase_ratio(verdict->total_speedup).text));
    add_reason_if(verdict->set_aside_misses_gate, reasons, "set_aside_misses_gate",
                  phrase_of("The gate holds only without the blocks that were set aside. B itself "
                            "may cause the disturbance."));
    add_reason_if(open && !explained && verdict->basis >= BASIS_APPROXIMATE, reasons,
                  "interval_too_wide", still_possible(trial, run, verdict));
    return reasons;
}
