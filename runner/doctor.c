#include "runner/doctor.h"

#include "core/summary.h"
#include "kernels/cpu/cores.h"
#include "kernels/cuda/devices.h"
#include "runner/benchmark_arms.h"
#include "runner/gpu_observer.h"
#include "runner/host.h"
#include "runner/loop.h"
#include "sys/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CPU_FOLDER "/sys/devices/system/cpu/"
enum { IDLE_WATCH_MICROSECONDS = 500000, NOISE_PAIRS = 32, NOISE_SECONDS = 20 };

/* A setting that adds noise when its file starts with, or does not start with, a value. */
static const struct noisy_setting {
    const char *check, *path, *value;
    bool noisy_if_equal;
    const char *fine, *advice;
} settings[] = {
    {"governor", CPU_FOLDER "cpu0/cpufreq/scaling_governor", "performance", false,
     "the CPU governor is 'performance'",
     "the CPU's clock follows its load; run cpupower frequency-set -g performance"},
    {"turbo", CPU_FOLDER "intel_pstate/no_turbo", "0", true, "turbo is off",
     "turbo ties the clock to temperature; write 1 to " CPU_FOLDER "intel_pstate/no_turbo"},
    {"turbo", CPU_FOLDER "cpufreq/boost", "1", true, "boost is off",
     "boost ties the clock to temperature; write 0 to " CPU_FOLDER "cpufreq/boost"},
    {"smt", CPU_FOLDER "smt/active", "1", true, "no two of this system's threads share a core",
     "threads share cores; keep other work off the host, or turn SMT off"},
    {"power", "/sys/class/power_supply/BAT0/status", "Discharging", true, "on mains power",
     "on battery, where clocks are lowered; plug it in"},
};

void doctor_note(json_t *checks, const char *check, bool is_fine, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = format_text_from(format, arguments);
    va_end(arguments);
    json_array_append_new(checks,
                          json_pack("{ss ss so}", "check", check, "status",
                                    is_fine ? "ok" : "warning", "message", json_of_text(message)));
    free(message);
}

void doctor_check_settings(json_t *checks, const char *root)
{
    for (const struct noisy_setting *row = settings; row < settings + COUNT_OF(settings); row++) {
        char *path = format_text("%s%s", root, row->path);
        char *value = read_field(path, "");
        if (value) {
            bool is_fine = (strcmp(value, row->value) == 0) != row->noisy_if_equal;
            doctor_note(checks, row->check, is_fine, "%s", is_fine ? row->fine : row->advice);
        }
        free(value);
        free(path);
    }
    unsigned quota = cpu_cgroup_quota(root);
    if (quota > 0) {
        doctor_note(checks, "quota", false,
                    "a cgroup allows %u cores' time, and pauses work that takes more; pin cores "
                    "with a cpuset instead",
                    quota);
    }
}

void doctor_check_activity(json_t *checks)
{
    struct cpu_ticks before = host_cpu_ticks();
    usleep(IDLE_WATCH_MICROSECONDS);
    struct cpu_ticks after = host_cpu_ticks();
    double busy_pct = 100 - 100 * (after.idle - before.idle) / fmax(after.total - before.total, 1);
    double steal_pct = host_steal_pct_since(before);
    doctor_note(checks, "load", busy_pct < 5, "other work takes %.0f%% of the CPUs (load %.1f)%s",
                busy_pct, host_load(), busy_pct < 5 ? "" : "; stop it before measuring");
    doctor_note(checks, "steal", steal_pct < 1, "a hypervisor takes %.1f%% of the CPUs' time%s",
                steal_pct, steal_pct < 1 ? "" : "; rent dedicated cores");
}

static void check_gpu(json_t *checks, const char *name, const struct gpu_observation *seen)
{
    uint64_t slowdown = seen->throttle_reasons & (THROTTLE_DISTURBING | THROTTLE_SOFTWARE_THERMAL);
    if (seen->shared) {
        doctor_note(checks, "gpu", false,
                    "another program is using the %s; end it, or blocks will be set aside", name);
    } else if (slowdown) {
        doctor_note(checks, "gpu", false, "the %s is throttled (%s); check its cooling and power",
                    name, nvml_throttle_name(slowdown & -slowdown));
    } else {
        doctor_note(checks, "gpu", true, "the %s is free, at %u C", name, seen->max_temperature_c);
    }
}

void doctor_check_gpus(json_t *checks)
{
    const char *why_none = NULL;
    struct gpu_observer observer;
    gpu_observer_open(&observer);
    gpu_observer_start(&observer, false, -1);
    gpu_observer_stop(&observer);
    for (unsigned i = 0; i < nvml_device_count(observer.nvml); i++) {
        check_gpu(checks, nvml_device(observer.nvml, i)->name, &observer.gpus[i].seen);
    }
    if (cuda_device_count(&why_none) == 0) {
        doctor_note(checks, "cuda", false, "%s", why_none);
    } else if (!observer.nvml) {
        doctor_note(checks, "nvml", false,
                    "libnvidia-ml.so.1 does not load, so GPUs go unwatched; in a container, add "
                    "the 'utility' driver capability");
    }
    if (observer.nvml && !observer.by_process_id) {
        doctor_note(checks, "nvml", true,
                    "process ids differ from the host's, so other programs "
                    "are looked for between runs");
    }
    gpu_observer_close(&observer);
}

static json_t *describe_noise(const struct trial *trial, const char *backend)
{
    enum { HASH_RATE_RUN = 1 };
    struct verdict verdict = verdict_of(trial, 0);
    struct interval change = change_interval_pct(&trial->runs[0], verdict.speedup);
    struct summary rates = summary_of(trial, HASH_RATE_RUN);
    /* clang-format off */
    return json_pack("{ss ss si so so so so}",
                     "backend", backend,
                     "verdict", verdict_names[verdict.kind],
                     "pairs", (int)verdict.pairs,
                     "low_pct", json_of_number(change.low),
                     "high_pct", json_of_number(change.high),
                     "floor_pct", json_of_number((change.high - change.low) / 2),
                     "jitter_pct", json_of_number(mean_of(rates.jitter_pct, SIDES)));
    /* clang-format on */
}

json_t *doctor_noise_floor(const char *backend, uint64_t seed, struct error *error)
{
    char *name = copy_text(backend);
    const struct benchmark benchmark = {"noise", "grind", .both.backend = name,
                                        .against_itself = true};
    struct plan plan = plan_defaults(seed);
    plan.pairs = NOISE_PAIRS;
    plan.max_time = NOISE_SECONDS;
    struct trial *trial = NULL;
    struct arm arms[SIDES] = {0};
    json_t *noise = NULL;
    if (plan_finish(&plan, error) == 0 &&
        benchmark_new_trial(&trial, &benchmark, &plan, error) == 0 &&
        benchmark_open_arms(arms, trial, &(struct placement){.benchmark = &benchmark}, error) ==
            0 &&
        loop_run(trial, arms, &(struct loop_observer){0}, error) == 0) {
        if (verdict_of(trial, 0).basis != BASIS_NONE) {
            noise = describe_noise(trial, backend);
        } else {
            error_set(
                error, NULL, "%s",
                json_member_text(json_array_get(trial->reasons, 0), "message", "interrupted"));
        }
    }
    arms_close(arms);
    trial_free(trial);
    free(name);
    return noise;
}
