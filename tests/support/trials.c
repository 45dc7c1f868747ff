#include "tests/support/trials.h"

#include "core/random.h"

struct plan plan_with(const char *settings)
{
    struct plan plan = plan_defaults(1);
    struct phrase copy = phrase_of("%s", settings);
    char *rest = *settings ? copy.text : NULL;
    for (char *value; (value = strsep(&rest, " "));) {
        const char *key = strsep(&value, "=");
        const struct plan_setting *setting = plan_settings;
        while (setting->key && strcmp(setting->key, key) != 0) {
            setting++;
        }
        ck_assert_msg(setting->key, "no setting %s", key);
        assert_ok(setting->set(&plan, value, &error));
    }
    assert_ok(plan_finish(&plan, &error));
    return plan;
}

struct trial *trial_with(const char *settings)
{
    struct plan plan = plan_with(settings);
    struct trial *trial = trial_new("example", &plan);
    trial_add_judged_run(trial, "time", "ns");
    trial_stop(trial, STATE_DONE, STOP_PAIRS);
    return trial;
}

struct block *add_block(struct trial *trial, double a, double b)
{
    unsigned number = (unsigned)trial_kept_blocks(trial);
    struct block *block = trial_add_block(trial, number, plan_mirrors_block(&trial->plan, number));
    for (unsigned position = 0; position < BLOCK_EXECUTIONS; position++) {
        for (size_t run = 0; run < trial->run_count; run++) {
            block_samples_at(trial, block, position)[run].value =
                block_side_at(block, position) == SIDE_A ? a : b;
        }
    }
    return block;
}

double random_unit(uint64_t *state)
{
    return (double)(random_next(state) >> 11) / 0x1p53;
}

void add_noisy_blocks(struct trial *trial, unsigned count, double b, double noise)
{
    uint64_t state = trial->block_count;
    for (unsigned i = 0; i < count; i++) {
        add_block(trial, 100, b * (1 + noise * (2 * random_unit(&state) - 1)));
    }
}

bool has_reason(const struct trial *trial, const char *code)
{
    struct verdict verdict = verdict_of(trial, 0);
    json_t *reasons = verdict_reasons(trial, 0, &verdict);
    bool found = false;
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        found |= strcmp(text_at(json_array_get(reasons, i), "code"), code) == 0;
    }
    json_decref(reasons);
    return found;
}
