#include "sys/stopwatch.h"

#include "core/memory.h"
#include "sys/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127 };

_Noreturn void stopwatch_die(const char *what)
{
    dprintf(STDERR_FILENO, "abbench: %s: %s\n", what, strerror(errno));
    _exit(CANNOT_RUN);
}

static char **split_words(const char *line)
{
    char **words = NULL;
    size_t count = 0;
    char *rest = copy_text(line);
    for (char *word; (word = strtok_r(rest, " \t", &rest));) {
        *(char **)APPEND(words, count) = word;
    }
    APPEND(words, count);
    return words;
}

/* Done before the clock starts, unlike execvp's search. NULL if there is none. */
static char *find_program(const char *name)
{
    if (strchr(name, '/')) {
        return copy_text(name);
    }
    char *rest = copy_text(getenv("PATH"));
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        char *path = format_text("%s/%s", *folder ? folder : ".", name);
        if (access(path, X_OK) == 0) {
            return path;
        }
        free(path);
    }
    return NULL;
}

static void apply_limits(const struct process_limits *limits)
{
    if (limits->memory_bytes) {
        /* Should the host run out between two checks, the kernel takes these processes first. */
        int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
        dprintf(score, "1000");
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    }
    if (limits->processes) {
        /* A backstop for a burst between two checks. The kernel counts the user's others too. */
        rlim_t backstop = 2 * (rlim_t)limits->processes + 256;
        setrlimit(RLIMIT_NPROC, &(struct rlimit){backstop, backstop});
    }
    if (limits->user &&
        (setgroups(0, NULL) != 0 || setgid(limits->user) != 0 || setuid(limits->user) != 0)) {
        stopwatch_die("cannot give up root");
    }
}

static int64_t nanoseconds(struct timeval time)
{
    return time.tv_sec * 1000000000LL + time.tv_usec * 1000LL;
}

void stopwatch_add_usage(struct process_result *result, const struct rusage *usage)
{
    int64_t peak = usage->ru_maxrss * 1024LL;
    result->cpu_ns += nanoseconds(usage->ru_utime) + nanoseconds(usage->ru_stime);
    result->peak_bytes = peak > result->peak_bytes ? peak : result->peak_bytes;
}

_Noreturn void stopwatch_run(const struct supervised_command *command,
                             struct process_result *result)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    close(CONTROL_FD);
    apply_limits(&command->header.limits);
    if (chdir(command->folder) != 0) {
        stopwatch_die(command->folder);
    }
    environ = command->environment;
    char **words = command->header.through_shell ? NULL : split_words(command->line);
    char *program = words && words[0] ? find_program(words[0]) : NULL;
    char *shell_words[] = {"sh", "-c", command->line, NULL};
    posix_spawnattr_t own_group;
    posix_spawnattr_init(&own_group);
    posix_spawnattr_setflags(&own_group, POSIX_SPAWN_SETPGROUP);

    /* A rehearsal that starts nothing, so that this process's own page faults are not timed. */
    pid_t child = 0;
    int status = 0;
    struct rusage usage;
    posix_spawn(&child, "", NULL, &own_group, shell_words, environ);
    wait4(-1, &status, 0, &usage);
    result->wall_ns = clock_ns();

    int64_t started = clock_ns();
    /* The shell also takes its builtins, scripts without #!, and saying "not found". */
    if (!program || posix_spawn(&child, program, NULL, &own_group, words, environ) != 0) {
        errno = posix_spawn(&child, "/bin/sh", NULL, &own_group, shell_words, environ);
    }
    if (child == 0 || wait4(child, &status, 0, &usage) != child) {
        stopwatch_die("cannot run /bin/sh");
    }
    result->wall_ns = clock_ns() - started;
    stopwatch_add_usage(result, &usage);
    result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    result->end = WIFEXITED(status) ? PROCESS_EXITED : PROCESS_SIGNALLED;
    _exit(0);
}
