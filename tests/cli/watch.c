/* The machine watch. _i picks how processes are told apart. */
#include "runner/doctor.h"
#include "tests/support/shell.h"
#include "tests/support/suites.h"

#include <signal.h>

#define COMPARE "abbench compare --json --pairs 2 --warmup 0 --extract '^[0-9.]+$' "

static const struct {
    const char *variable, *quirk, *recorded;
} methods[] = {
    {"pid", "unused", "process ids"},
    {"idle", "pid-offset", "idle comparison"},
    {"idle", "hides-processes", "idle comparison"},
};

/* `sh on-gpu JOULES [COMMANDS]` stays on the stand-in device long enough to be seen. */
static void install_stand_in(int method)
{
    setenv("LD_LIBRARY_PATH", phrase_of("%s/fake-nvml", build_folder()).text, 1);
    setenv("ABBENCH_GPU_WATCH", methods[method].variable, 1);
    write_file(phrase_of("gpu/%s", methods[method].quirk).text, "5000000");
    write_file("gpu/millijoules", "0");
    write_file("gpu/processes/none", "");
    write_file("on-gpu",
               "touch gpu/processes/$$; echo >> calls; call=$(wc -l < calls); value=1.000\n"
               "echo $(($(cat gpu/millijoules) + 1000 * $1)) > gpu/millijoules\n"
               "eval \"$2\"; sleep 0.25; echo $value\n");
}

START_TEST(an_arms_own_children_label_it_and_disturb_nothing)
{
    install_stand_in(_i);
    write_file("gpu/reasons", "0x4");
    assert_exits(0, COMPARE "'echo 1' 'sh on-gpu 7; true' --require-gpu");
    json_t *run = at(last.json, "runs.0");
    ck_assert_str_eq(text_at(run, "a.backend"), "cpu");
    ck_assert_str_eq(text_at(run, "b.backend"), "cuda");
    ck_assert_str_eq(text_at(run, "b.device.name"), "Stand-in GPU");
    ck_assert_str_eq(text_at(run, "machine.gpu_watch"), methods[_i].recorded);
    ck_assert_str_eq(text_at(run, "machine.gpus.0.throttle_reasons.0"), "power cap");
    ck_assert_double_eq(number_at(run, "machine.gpus.0.joules_per_run.a"), 0);
    ck_assert_double_eq(number_at(run, "machine.gpus.0.joules_per_run.b"), 7);
    ck_assert(json_is_boolean(at(run, "machine.gpus.0.joules_are_rough.a")));
    ck_assert_double_eq(number_at(run, "blocks.0.readings.gpus.0.max_sm_mhz"), 1980);
    ck_assert_double_ge(number_at(run, "machine.steal_pct"), 0);
    ck_assert_uint_eq(json_array_size(at(run, "blocks")), 1);
    assert_exits(0, "abbench show %s", phrase_of("%s", text_at(run, "id")).text);
    assert_has(last.out, "Stand-in GPU, 1980 MHz, up to 51 C, held by power cap");
    assert_has(last.out, "B 7.000 J a run");
}
END_TEST

START_TEST(an_arm_that_leaves_the_gpu_is_not_called_cuda)
{
    install_stand_in(_i);
    assert_exits(0, COMPARE "'echo 1' 'test -e calls && echo 1 || sh on-gpu 1'");
    ck_assert_str_eq(text_at(last.json, "runs.0.b.backend"), "mixed");
    assert_exits(1, "rm calls;" COMPARE
                    "'echo 1' 'test -e calls && echo 1 || sh on-gpu 1' --require-gpu");
    assert_has(text_at(last.json, "runs.0.reasons.0.message"), "NVML did not see it");
}
END_TEST

START_TEST(a_block_that_shared_the_device_is_run_again_as_it_was)
{
    install_stand_in(_i);
    pid_t other = sh_start("sleep 100");
    assert_exits(0,
                 COMPARE "'echo 1' \"sh on-gpu 1 'echo \\$ABBENCH_SEED >> seeds; case \\$call in "
                         "1) touch gpu/processes/%d;; 2) rm gpu/processes/%d;; esac'\" --pairs 4",
                 other, other);
    kill(other, SIGKILL);
    json_t *run = at(last.json, "runs.0");
    assert_has(text_at(run, "samples.0.set_aside"), "another program");
    ck_assert(json_is_null(at(run, "samples.4.set_aside")));
    ck_assert_double_eq(number_at(run, "pairs"), 4);
    ck_assert_double_eq(number_at(run, "blocks.1.block"), 0);
    ck_assert_str_eq(text_at(run, "blocks.0.order"), text_at(run, "blocks.1.order"));
    assert_exits(0, "test \"$(sed -n 1,2p seeds)\" = \"$(sed -n 3,4p seeds)\"");
}
END_TEST

START_TEST(a_host_that_never_settles_gives_no_verdict)
{
    install_stand_in(0);
    write_file("gpu/reasons", "0x48");
    assert_exits(3, COMPARE "'echo 9' 'sh on-gpu 1' --min-speedup 2");
    ck_assert_str_eq(text_at(last.json, "runs.0.verdict"), "inconclusive");
    ck_assert_str_eq(text_at(last.json, "runs.0.reasons.0.code"), "disturbed");
    assert_has(text_at(last.json, "runs.0.reasons.0.message"), "hardware slowdown");
    ck_assert_uint_eq(json_array_size(at(last.json, "runs.0.samples")), 16);
}
END_TEST

START_TEST(throttling_that_b_causes_cannot_hide_its_slowness)
{
    install_stand_in(0);
    assert_exits(3,
                 COMPARE "'echo 1.000' \"sh on-gpu 1 'echo 0 > gpu/reasons; test \\$call != 1 || "
                         "{ echo 8 > gpu/reasons; value=2.000; }'\" --pairs 14 --max-regression 2");
    ck_assert_str_eq(text_at(last.json, "runs.0.verdict"), "same");
    ck_assert_str_eq(text_at(last.json, "runs.0.reasons.0.code"), "set_aside_misses_gate");
}
END_TEST

START_TEST(a_busy_gpu_that_neither_arm_uses_is_no_concern)
{
    install_stand_in(0);
    pid_t other = sh_start("sleep 100");
    write_file(phrase_of("gpu/processes/%d", other).text, "");
    assert_exits(0, COMPARE "'echo 1' 'sleep 0.1; echo 1'");
    ck_assert_uint_eq(json_array_size(at(last.json, "runs.0.blocks")), 1);
    ck_assert_str_eq(text_at(last.json, "runs.0.b.backend"), "cpu");
    assert_exits(0, "abbench doctor --quick");
    kill(other, SIGKILL);
    assert_has(last.out, "warning  gpu       another program is using the Stand-in GPU");
}
END_TEST

START_TEST(doctor_names_noisy_settings)
{
    write_file("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "powersave\n");
    write_file("sys/devices/system/cpu/intel_pstate/no_turbo", "1\n");
    json_t *checks = json_array();
    doctor_check_settings(checks, ".");
    ck_assert_uint_eq(json_array_size(checks), 2);
    ck_assert_str_eq(text_at(checks, "0.status"), "warning");
    assert_has(text_at(checks, "0.message"), "cpupower");
    ck_assert_str_eq(text_at(checks, "1.status"), "ok");
    json_decref(checks);
}
END_TEST

START_TEST(doctor_measures_a_against_a)
{
    assert_exits(0, "abbench doctor --json");
    ck_assert_str_eq(text_at(last.json, "noise.0.backend"), "cpu");
    ck_assert_double_gt(number_at(last.json, "noise.0.floor_pct"), 0);
    ck_assert(no_gpu() || number_at(last.json, "noise.1.floor_pct") > 0);
}
END_TEST

#define GPU_RUN "abbench run --a cuda --b cuda --param seeds=200 --pairs 2 --max-time 1s --json"

START_TEST(a_second_program_on_a_real_gpu_is_noticed)
{
    setenv("ABBENCH_GPU_WATCH", methods[_i].variable, 1);
    assert_exits(0, GPU_RUN);
    ck_assert_uint_eq(json_array_size(at(last.json, "runs.0.blocks")), 1);
    ck_assert_double_gt(number_at(last.json, "runs.0.machine.gpus.0.max_sm_mhz"), 100);
    pid_t other = sh_start("abbench grind --backend cuda --factor 60 --seed "
                           "0000000000000000000000000000000000000000000000000000000000000000");
    sh_until("abbench doctor --quick | grep 'another program'");
    int status = sh(GPU_RUN);
    kill(other, SIGKILL);
    sh_wait(other);
    ck_assert_int_eq(status, 0);
    ck_assert_str_eq(text_at(last.json, "runs.0.plan.stop_reason"), "unsettled");
}
END_TEST

void add_cli_watch_tests(Suite *suite)
{
    ADD_LOOP_TESTS_UNLESS(NULL, suite, "methods", 0, (int)COUNT_OF(methods),
                          an_arms_own_children_label_it_and_disturb_nothing,
                          an_arm_that_leaves_the_gpu_is_not_called_cuda,
                          a_block_that_shared_the_device_is_run_again_as_it_was);
    ADD_TESTS(suite, "disturbance", a_host_that_never_settles_gives_no_verdict,
              throttling_that_b_causes_cannot_hide_its_slowness,
              a_busy_gpu_that_neither_arm_uses_is_no_concern, doctor_names_noisy_settings);
    ADD_TESTS_UNLESS(sanitized(), suite, "noise", doctor_measures_a_against_a);
    ADD_LOOP_TESTS_UNLESS(no_gpu(), suite, "cuda", 0, 2, a_second_program_on_a_real_gpu_is_noticed);
}
