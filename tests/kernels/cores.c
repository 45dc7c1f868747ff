#include "kernels/cpu/cores.h"
#include "kernels/grind/grind.h"
#include "tests/support/shell.h"
#include "tests/support/suites.h"

#include <sched.h>

START_TEST(the_pool_follows_the_affinity_mask)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    const grind_options options = {.size = sizeof options, .backend = GRIND_BACKEND_CPU};
    grind_context *context = NULL;
    grind_info info = {.size = sizeof info};
    ck_assert_int_eq(grind_create(&context, &options), GRIND_OK);
    ck_assert_int_eq(grind_get_info(context, &info), GRIND_OK);
    ck_assert_uint_eq(info.threads, 1);
    grind_destroy(context);
}
END_TEST

START_TEST(cgroup_v2_gives_the_tightest_quota_above_the_process)
{
    ck_assert_uint_eq(cpu_cgroup_quota("."), 0);
    write_file("proc/self/cgroup", "0::/ci/job\n");
    write_file("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                                      "30 22 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw\n");
    write_file("cg/ci/job/cpu.max", "max 100000\n");
    ck_assert_uint_eq(cpu_cgroup_quota("."), 0);
    write_file("cg/ci/cpu.max", "250000 100000\n");
    ck_assert_uint_eq(cpu_cgroup_quota("."), 3);
    write_file("cg/ci/job/cpu.max", "800000 100000\n");
    ck_assert_uint_eq(cpu_cgroup_quota("."), 3);
    write_file("cg/cpu.max", "10000 100000\n");
    ck_assert_uint_eq(cpu_cgroup_quota("."), 1);
}
END_TEST

START_TEST(cgroup_v1_is_read_inside_a_container)
{
    write_file("proc/self/cgroup", "5:cpuset:/docker/ab\n4:cpu,cpuacct:/docker/ab\n");
    write_file("proc/self/mountinfo",
               "31 22 0:27 /docker/ab /set ro - cgroup cgroup rw,cpuset\n"
               "32 22 0:28 /docker/ab /cpu ro - cgroup cgroup rw,cpu,cpuacct\n");
    write_file("cpu/cpu.cfs_period_us", "50000\n");
    write_file("cpu/cpu.cfs_quota_us", "-1\n");
    ck_assert_uint_eq(cpu_cgroup_quota("."), 0);
    write_file("cpu/cpu.cfs_quota_us", "200000\n");
    ck_assert_uint_eq(cpu_cgroup_quota("."), 4);
}
END_TEST

void add_cores_tests(Suite *suite)
{
    ADD_TESTS(suite, "cores", the_pool_follows_the_affinity_mask,
              cgroup_v2_gives_the_tightest_quota_above_the_process,
              cgroup_v1_is_read_inside_a_container);
}
