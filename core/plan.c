#include "core/plan.h"

#include "core/parse.h"
#include "core/random.h"

#include <math.h>
#include <string.h>

enum { MAX_WARMUP = 1000 };

static const unsigned sequential_looks[PLAN_MAX_LOOKS] = {12, 16, 24, 32, 48, 64, 96, 128};

/* A block is two pairs, so an odd count rounds up. */
static int parse_pairs(unsigned *pairs, const char *text, struct error *error)
{
    uint64_t value = 0;
    int status = parse_integer(&value, text, 1, PLAN_MAX_PAIRS, error);
    *pairs = (unsigned)(value + value % 2);
    return status;
}

static int set_pairs(struct plan *plan, const char *text, struct error *error)
{
    return parse_pairs(&plan->pairs, text, error);
}

static int set_max_pairs(struct plan *plan, const char *text, struct error *error)
{
    return parse_pairs(&plan->max_pairs, text, error);
}

static int set_warmup(struct plan *plan, const char *text, struct error *error)
{
    uint64_t value = 0;
    int status = parse_integer(&value, text, 0, MAX_WARMUP, error);
    plan->warmup = (unsigned)value;
    return status;
}

static int set_max_time(struct plan *plan, const char *text, struct error *error)
{
    return parse_duration(&plan->max_time, text, error);
}

static int set_timeout(struct plan *plan, const char *text, struct error *error)
{
    return parse_duration(&plan->timeout, text, error);
}

static int set_tolerance(struct plan *plan, const char *text, struct error *error)
{
    if (parse_percent(&plan->tolerance_pct, text, error) < 0) {
        return -1;
    }
    return plan->tolerance_pct < 100 ? 0 : fail(error, "'%s' is too wide; stay below 100%%", text);
}

static int set_min_speedup(struct plan *plan, const char *text, struct error *error)
{
    return parse_ratio(&plan->gate.min_speedup, text, error);
}

static int set_max_regression(struct plan *plan, const char *text, struct error *error)
{
    return parse_percent(&plan->gate.max_regression_pct, text, error);
}

static int set_seed(struct plan *plan, const char *text, struct error *error)
{
    return parse_integer(&plan->seed, text, 0, UINT64_MAX, error);
}

const struct plan_setting plan_settings[] = {
    {"pairs", "N", "run exactly N pairs (default: stop when the answer is clear)", set_pairs},
    {"max_pairs", "N", "never run more than N pairs", set_max_pairs},
    {"warmup", "N", "discarded runs of each arm (default 1)", set_warmup},
    {"max_time", "TIME", "start no block after this long, as in 90s or 10m (default 1h)",
     set_max_time},
    {"timeout", "TIME", "limit for one execution (default 1h)", set_timeout},
    {"tolerance", "PCT", "changes within this count as the same (default 1)", set_tolerance},
    {"min_speedup", "X", "gate: B must be at least X times as fast", set_min_speedup},
    {"max_regression", "PCT", "gate: B may be at most this much slower", set_max_regression},
    {"seed", "N", "repeat an earlier run's order and inputs (default: random)", set_seed},
    {0},
};

struct gate gate_none(void)
{
    return (struct gate){NAN, NAN};
}

bool gate_is_set(const struct gate *gate)
{
    return !isnan(gate->min_speedup) || !isnan(gate->max_regression_pct);
}

json_t *gate_to_json(const struct gate *gate)
{
    if (!gate_is_set(gate)) {
        return json_null();
    }
    return json_pack("{so so}", "min_speedup", json_of_number(gate->min_speedup),
                     "max_regression_pct", json_of_number(gate->max_regression_pct));
}

struct plan plan_defaults(uint64_t seed)
{
    return (struct plan){.max_pairs = PLAN_MAX_PAIRS,
                         .warmup = 1,
                         .max_reruns = 3,
                         .max_time = 3600,
                         .timeout = 3600,
                         .tolerance_pct = 1,
                         .gate = gate_none(),
                         .seed = seed,
                         .budget = 0.01,
                         .report_trials = 1};
}

int plan_finish(struct plan *plan, struct error *error)
{
    if (plan->pairs > plan->max_pairs) {
        return fail(error, "%u pairs is above max_pairs (%u); lower the one or raise the other",
                    plan->pairs, plan->max_pairs);
    }
    if (plan->pairs) {
        plan->looks[0] = plan->pairs / 2;
        plan->look_count = plan->look_shares = 1;
        return 0;
    }
    unsigned max_blocks = plan->max_pairs / 2;
    plan->look_count = 0;
    plan->look_shares = PLAN_MAX_LOOKS;
    for (unsigned blocks = 0; blocks < max_blocks && plan->look_count < PLAN_MAX_LOOKS;) {
        blocks = sequential_looks[plan->look_count];
        plan->looks[plan->look_count++] = blocks < max_blocks ? blocks : max_blocks;
    }
    return 0;
}

/* Three streams from one seed: coins, pairs and warm-up. */
static uint64_t draw(const struct plan *plan, unsigned stream, unsigned index)
{
    return random_at(plan->seed, 3ULL * index + stream);
}

bool plan_mirrors_block(const struct plan *plan, unsigned block)
{
    return draw(plan, 0, block) >> 63;
}

uint32_t plan_pair_seed(const struct plan *plan, unsigned pair)
{
    return (uint32_t)(draw(plan, 1, pair) >> 33);
}

uint32_t plan_warmup_seed(const struct plan *plan, unsigned round)
{
    return (uint32_t)(draw(plan, 2, round) >> 33);
}

json_t *plan_to_json(const struct plan *plan)
{
    json_t *looks = json_array();
    for (unsigned i = 0; i < plan->look_count; i++) {
        json_array_append_new(looks, json_integer(plan->looks[i]));
    }
    /* clang-format off */
    return json_pack("{ss sf si so si so si si si so so so so so}",
                     "method", PLAN_METHOD,
                     "budget", plan->budget,
                     "report_trials", plan->report_trials,
                     "looks", looks,
                     "look_shares", plan->look_shares,
                     "pairs", plan->pairs ? json_integer(plan->pairs) : json_null(),
                     "max_pairs", plan->max_pairs,
                     "warmup", plan->warmup,
                     "max_reruns", plan->max_reruns,
                     "max_time_s", json_of_number(plan->max_time),
                     "timeout_s", json_of_number(plan->timeout),
                     "tolerance_pct", json_of_number(plan->tolerance_pct),
                     "gate", gate_to_json(&plan->gate),
                     "seed", json_of_u64(plan->seed));
    /* clang-format on */
}

static unsigned count_in(const json_t *number)
{
    return (unsigned)json_integer_value(number);
}

int plan_from_json(struct plan *plan, const json_t *json, struct error *error)
{
    const char *method = json_member_text(json, "method", "");
    if (strcmp(method, PLAN_METHOD) != 0) {
        return fail(error, "the plan uses the unknown method '%.80s'; upgrade abbench", method);
    }
    const json_t *gate = json_object_get(json, "gate");
    const json_t *looks = json_object_get(json, "looks");
    *plan = (struct plan){
        .pairs = count_in(json_object_get(json, "pairs")),
        .max_pairs = count_in(json_object_get(json, "max_pairs")),
        .warmup = count_in(json_object_get(json, "warmup")),
        .max_reruns = count_in(json_object_get(json, "max_reruns")),
        .max_time = json_member_number(json, "max_time_s"),
        .timeout = json_member_number(json, "timeout_s"),
        .tolerance_pct = json_member_number(json, "tolerance_pct"),
        .gate = {json_member_number(gate, "min_speedup"),
                 json_member_number(gate, "max_regression_pct")},
        .budget = json_member_number(json, "budget"),
        .report_trials = count_in(json_object_get(json, "report_trials")),
        .look_count = (unsigned)json_array_size(looks),
        .look_shares = count_in(json_object_get(json, "look_shares")),
    };
    if (!(plan->budget > 0 && plan->budget < 1) || !(plan->tolerance_pct >= 0) ||
        plan->report_trials == 0 || plan->look_count == 0 || plan->look_count > PLAN_MAX_LOOKS ||
        plan->look_shares < plan->look_count ||
        parse_integer(&plan->seed, json_member_text(json, "seed", ""), 0, UINT64_MAX, error) < 0) {
        return fail(error, "the plan is damaged: its budget, looks, tolerance or seed is unusable");
    }
    for (unsigned i = 0; i < plan->look_count; i++) {
        plan->looks[i] = count_in(json_array_get(looks, i));
    }
    return 0;
}
