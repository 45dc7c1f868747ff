#include "kernels/cuda/devices.h"
#include "sys/folders.h"
#include "sys/turn.h"
#include "tests/support/suites.h"
#include "tests/support/test.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 120 };

static char scratch[PATH_MAX];
static const char *suite_being_added;
static int skipped;

const char *build_folder(void)
{
    static char program[PATH_MAX];
    static const char *folder;
    if (!folder) {
        folder = dirname(require_memory(realpath("/proc/self/exe", program)));
    }
    return folder;
}

/* Asked in a child: CUDA does not work in the forks of a process that has started it. */
const char *no_gpu(void)
{
    enum { SIZE = 256 };
    static char *why;
    if (!why) {
        why = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        pid_t child = fork();
        if (child == 0) {
            const char *why_none = "";
            cuda_device_count(&why_none);
            snprintf(why, SIZE, "%s", why_none);
            _exit(0);
        }
        waitpid(child, NULL, 0);
    }
    return *why ? why : NULL;
}

const char *sanitized(void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    return "this build has sanitizers";
#else
    return NULL;
#endif
}

static void enter_empty_folder(void)
{
    struct phrase folder = phrase_of("%s/XXXXXX", scratch);
    ck_assert(mkdtemp(folder.text) && chdir(folder.text) == 0);
    setenv("HOME", folder.text, 1);
    unsetenv("XDG_STATE_HOME");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("XDG_CONFIG_HOME");
    unsetenv(TURN_VARIABLE);
}

static bool is_selected(const char *variable, const char *name)
{
    const char *selected = getenv(variable);
    return !selected || strcmp(selected, name) == 0;
}

void add_tests(Suite *suite, const char *name, const char *obstacle, int first, int end,
               const TTest *const *tests)
{
    TCase *group = tcase_create(name);
    tcase_set_timeout(group, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(group, enter_empty_folder, NULL);
    suite_add_tcase(suite, group);
    int count = 0;
    for (; *tests; tests++, count += end - first) {
        if (!obstacle) {
            tcase_add_loop_test(group, *tests, first, end);
        }
    }
    if (obstacle && is_selected("CK_RUN_SUITE", suite_being_added) &&
        is_selected("CK_RUN_CASE", name)) {
        printf("Skipping %d of %s/%s: %s\n", count, suite_being_added, name, obstacle);
        skipped += count;
    }
}

static void add_suite(SRunner *runner, const char *name, void (*add)(Suite *suite))
{
    Suite *suite = suite_create(name);
    suite_being_added = name;
    add(suite);
    srunner_add_suite(runner, suite);
}

int main(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/abbench-tests.XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(scratch)) {
        perror(scratch);
        return 1;
    }
    char *path = format_text("%s:%s", build_folder(), getenv("PATH"));
    setenv("PATH", path, 1);
    free(path);
    setvbuf(stdout, NULL, _IOLBF, 0);

    SRunner *runner = srunner_create(NULL);
#define ADD_SUITE(name) add_suite(runner, #name, add_##name##_tests);
    TEST_SUITES(ADD_SUITE)
    srunner_run_all(runner, CK_ENV);
    int run = srunner_ntests_run(runner);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    folder_remove(scratch, &error);

    printf("%d passed, %d failed, %d skipped\n", run - failed, failed, skipped);
    return failed > 0 || run + skipped == 0;
}
