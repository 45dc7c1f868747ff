#include "tests/support/project.h"
#include "tests/support/suites.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#define BOXED "abbench compare --sandbox --pairs 2 --warmup 0 "

/* Each probe succeeds outside, which shows that it can tell. */
static void assert_stopped(const char *options, const char *probe)
{
    assert_exits(0, "%s", probe);
    setenv("PROBE", probe, 1);
    assert_exits(0, BOXED "%s true \"! { $PROBE; }\"", options);
}

START_TEST(secrets_home_and_the_database_are_out_of_sight)
{
    const char *home = getenv("HOME");
    setenv("SECRET_TOKEN", "hunter2", 1);
    write_file("secret", "hunter2");
    write_file("tools/compiler", "works");
    assert_exits(0, "chmod -R a+rX .; abbench compare true true --pairs 2 --db tools/runs.db");
    assert_stopped("", "cat /proc/[0-9]*/environ 2>/dev/null | grep -q hunter2");
    assert_stopped("", phrase_of("cat %s/secret", home).text);
    assert_stopped("--sandbox-mount tools --db tools/runs.db",
                   phrase_of("grep -q SQLite %s/tools/runs.db", home).text);
    assert_stopped("--sandbox-mount ..", phrase_of("cat %s/secret", home).text);
    assert_stopped("--sandbox-mount tools", phrase_of("touch %s/tools/new", home).text);
    assert_stopped("", phrase_of("kill -0 %d", getpid()).text);

    assert_exits(0,
                 BOXED
                 "--sandbox-mount tools --sandbox-env SECRET_TOKEN --same-output "
                 "'cat %s/tools/compiler; echo $SECRET_TOKEN' 'echo workshunter2 > /dev/stdout'",
                 home);
    assert_exits(2, BOXED "--sandbox-mount ~ true true");
    assert_has(last.err, "stays out of the sandbox");
    assert_exits(2, BOXED "--sandbox-mount missing true true");
}
END_TEST

START_TEST(a_command_is_nobody_special_and_cannot_touch_its_supervisor)
{
    assert_exits(0,
                 BOXED "true 'test $(id -u) != 0 && grep -q \"CapEff:.0*$\" /proc/self/status && "
                       "! ls /proc/1/fd && ! ls /proc/$PPID/fd && ! test -e /proc/self/fd/3 && "
                       "! touch /new && ! touch /dev/new && ! touch /usr/new && "
                       "touch here /tmp/x /dev/shm/x'");
}
END_TEST

START_TEST(the_arms_share_no_file)
{
    assert_exits(0, BOXED "'test ! -e b -a ! -e /tmp/b && touch a /tmp/a' "
                          "'test ! -e a -a ! -e /tmp/a && touch b /tmp/b'");
    assert_exits(1, BOXED "--output out 'echo 1 > out' 'ln -sf /etc/os-release out'");
    assert_has(last.out, "did not write the file out");
}
END_TEST

START_TEST(the_shared_input_is_read_only_and_the_base_judges)
{
    project_start(
        "shared: echo 1 > $ABBENCH_SHARED/input\nbenchmarks:\n"
        "  a: {run: '! echo 2 > $ABBENCH_SHARED/input && cat $ABBENCH_SHARED/input', pairs: 2,\n"
        "      reference: $ABBENCH_SHARED/input}\n"
        "  itself: {run: ':', b: {env: {X: 1}}, check: grep 100 cost, pairs: 2}\n");
    project_commit("echo 5 > cost");
    assert_exits(0, "abbench suite --sandbox");
}
END_TEST

static int listen_on_loopback(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 64) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    return ntohs(address.sin_port);
}

START_TEST(only_a_build_gets_the_network_and_only_if_allowed)
{
    project_start("build: bash connect\nbenchmarks:\n  a: {run: '! bash connect', pairs: 2}\n");
    write_file("connect", phrase_of("echo > /dev/tcp/127.0.0.1/%d\n", listen_on_loopback()).text);
    project_commit("git checkout -q main");
    assert_exits(1, "abbench suite --sandbox");
    assert_has(last.out, "failed to build");
    assert_exits(0, "abbench suite --sandbox --sandbox-network");
}
END_TEST

START_TEST(time_memory_and_processes_are_limited)
{
    assert_exits(1, BOXED "true 'sleep 100 & sleep 100' --timeout 1s");
    assert_has(last.out, "timeout of 1 s");
    assert_exits(1,
                 BOXED "true 'dd if=/dev/zero bs=400M count=1 | sleep 100' --sandbox-memory 200M");
    assert_has(last.out, "B: the command passed the sandbox's 200.0 MiB of memory");
    assert_exits(1, BOXED
                 "true 'for i in $(seq 30); do sleep 100 & done; wait' --sandbox-processes 20");
    assert_has(last.out, "20 processes");
}
END_TEST

START_TEST(without_a_working_sandbox_nothing_runs)
{
    write_file("bin/bwrap",
               "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n");
    assert_exits(2, "chmod +x bin/bwrap; PATH=$PWD/bin:$PATH " BOXED "'touch ran' true");
    assert_has(last.err, "uid map");
    assert_has(last.err, "--sandbox none");
    assert_exits(0, "test ! -e ran && PATH=$PWD/bin:$PATH " BOXED
                    "'touch ran' true --sandbox none && test -e ran");
}
END_TEST

START_TEST(the_gpu_works_inside)
{
    assert_exits(
        0,
        "install -D '%s/grind-sampler' tools/sampler && " BOXED
        "--json --require-gpu --sandbox-mount tools --env ABBENCH_PARAM_FACTOR=24 "
        "--env ABBENCH_PARAM_SEEDS=2 --env ABBENCH_PARAM_BATCH=1 --b-env ABBENCH_BACKEND=cuda "
        "$PWD/tools/sampler $PWD/tools/sampler",
        build_folder());
    ck_assert_str_eq(text_at(last.json, "runs.0.a.backend"), "cpu");
    ck_assert_str_eq(text_at(last.json, "runs.0.b.backend"), "cuda");
}
END_TEST

void add_cli_sandbox_tests(Suite *suite)
{
    ADD_TESTS_UNLESS(
        no_sandbox(), suite, "isolation", secrets_home_and_the_database_are_out_of_sight,
        a_command_is_nobody_special_and_cannot_touch_its_supervisor, the_arms_share_no_file,
        the_shared_input_is_read_only_and_the_base_judges,
        only_a_build_gets_the_network_and_only_if_allowed, time_memory_and_processes_are_limited);
    ADD_TESTS(suite, "refusal", without_a_working_sandbox_nothing_runs);
    ADD_TESTS_UNLESS(no_gpu() ? no_gpu() : no_sandbox(), suite, "cuda", the_gpu_works_inside);
}
