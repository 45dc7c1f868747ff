/* The process that starts one command, times it, enforces its limits and ends what it leaves. */
#include "core/memory.h"
#include "sys/clock.h"
#include "sys/process_table.h"
#include "sys/supervisor_protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LIMIT_CHECK_MS = 100, CANNOT_RUN = 127 };

struct command {
    struct request_header header;
    const char *folder;
    char *line;
    char **environment;
};

static _Noreturn void die(const char *what)
{
    dprintf(STDERR_FILENO, "abbench: %s: %s\n", what, strerror(errno));
    _exit(CANNOT_RUN);
}

static struct command read_request(void)
{
    off_t size = lseek(REQUEST_FD, 0, SEEK_END);
    char *bytes = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_PRIVATE, REQUEST_FD, 0);
    if (bytes == MAP_FAILED) {
        die(SUPERVISOR_ARGUMENT " is for abbench's own use");
    }
    close(REQUEST_FD);
    struct command command = {0};
    memcpy(&command.header, bytes, sizeof command.header);
    command.folder = bytes + sizeof command.header;
    command.line = strchr(command.folder, '\0') + 1;
    size_t count = 0;
    for (char *next = command.line; (next = strchr(next, '\0') + 1) < bytes + size;) {
        *(char **)APPEND(command.environment, count) = next;
    }
    APPEND(command.environment, count);
    return command;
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
        die("cannot give up root");
    }
}

static _Noreturn void become_command(const struct command *command, int64_t *started)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    apply_limits(&command->header.limits);
    if (chdir(command->folder) != 0) {
        die(command->folder);
    }
    environ = command->environment;
    char **words = command->header.through_shell ? NULL : split_words(command->line);
    char *program = words && words[0] ? find_program(words[0]) : NULL;

    *started = clock_ns();
    if (program) {
        execv(program, words);
    }
    /* Also for a shell's builtin, a script without #!, and the usual "not found". */
    execl("/bin/sh", "sh", "-c", command->line, NULL);
    die("/bin/sh");
}

/* Reaps orphans on the way. */
static bool has_ended(pid_t command, struct process_result *result)
{
    int status = 0;
    for (pid_t reaped; (reaped = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (reaped == command) {
            result->end = WIFEXITED(status) ? PROCESS_EXITED : PROCESS_SIGNALLED;
            result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
            return true;
        }
    }
    return false;
}

static bool breaks_a_limit(const struct process_limits *limits, double elapsed,
                           struct process_result *result)
{
    struct process_usage usage = {0};
    if (getpid() == 1) {
        usage = process_usage_of_others();
    }
    if (limits->seconds > 0 && elapsed >= limits->seconds) {
        result->end = PROCESS_TIMED_OUT;
    } else if (limits->memory_bytes && usage.memory_bytes > limits->memory_bytes) {
        result->end = PROCESS_OUT_OF_MEMORY;
    } else if (limits->processes && usage.threads > limits->processes) {
        result->end = PROCESS_TOO_MANY;
    }
    return result->end != PROCESS_LOST;
}

/* Returns when the command ended, or when it should have. */
static int64_t await_end(struct process_result *result, pid_t command, int signals,
                         const struct process_limits *limits)
{
    const int64_t began = clock_ns();
    const double deadline = limits->seconds > 0 ? limits->seconds : INFINITY;
    const double interval = getpid() == 1 ? LIMIT_CHECK_MS / 1e3 : 3600;
    double next_check = fmin(interval, deadline);
    for (;;) {
        struct pollfd watched[] = {{signals, POLLIN, 0}, {CONTROL_FD, POLLIN, 0}};
        poll(watched, COUNT_OF(watched),
             (int)ceil(1e3 * fmax(0, next_check - seconds_since(began))));
        int64_t now = clock_ns();
        struct signalfd_siginfo caught = {.ssi_signo = SIGCHLD};
        bool asked_to_stop = watched[1].revents || (read(signals, &caught, sizeof caught) > 0 &&
                                                    caught.ssi_signo != SIGCHLD);
        if (has_ended(command, result)) {
            /* Without a signal to wake us, it ended after `now`. */
            return watched[0].revents ? now : clock_ns();
        }
        if (asked_to_stop) {
            result->end = PROCESS_INTERRUPTED;
            return now;
        }
        double elapsed = seconds_since(began);
        if (elapsed >= next_check) {
            if (breaks_a_limit(limits, elapsed, result)) {
                return now;
            }
            next_check = fmin(elapsed + interval, deadline);
        }
    }
}

static void kill_if_child(pid_t process, void *unused)
{
    (void)unused;
    if (process_parent(process) == getpid()) {
        pid_t group = getpgid(process);
        kill(group > 1 && group != getpgrp() ? -group : process, SIGKILL);
    }
}

/* As a subreaper, this process inherits each level of the tree when the one above it dies. */
static void end_descendants(void)
{
    for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (reaped > 0) {
            continue;
        }
        if (getpid() == 1) {
            kill(-1, SIGKILL); /* reaches only the sandbox's own PID namespace */
        } else {
            process_for_each(kill_if_child, NULL);
        }
        usleep(1000);
    }
}

static int watch_signals(void)
{
    sigset_t watched;
    sigemptyset(&watched);
    sigaddset(&watched, SIGCHLD);
    sigaddset(&watched, SIGTERM);
    sigaddset(&watched, SIGHUP);
    sigprocmask(SIG_BLOCK, &watched, NULL);
    return signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK);
}

static int64_t nanoseconds(struct timeval time)
{
    return time.tv_sec * 1000000000LL + time.tv_usec * 1000LL;
}

_Noreturn void supervisor_main(void)
{
    struct command command = read_request();
    int signals = watch_signals();
    int64_t *started =
        mmap(NULL, sizeof *started, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fcntl(CONTROL_FD, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    /* Keeps the command from tracing this process or reaching its socket to forge a result. */
    prctl(PR_SET_DUMPABLE, 0);
    if (signals < 0 || started == MAP_FAILED) {
        die("cannot supervise a command");
    }

    /* Not vfork: the kernel would count all of this program's pages as the command's peak. */
    *started = clock_ns();
    pid_t child = fork();
    if (child < 0) {
        die("cannot start a command");
    }
    if (child == 0) {
        become_command(&command, started);
    }
    struct process_result result;
    memset(&result, 0, sizeof result);
    int64_t ended = await_end(&result, child, signals, &command.header.limits);
    end_descendants();

    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    result.wall_ns = ended - *started;
    result.cpu_ns = nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
    result.peak_bytes = usage.ru_maxrss * 1024LL;
    send(CONTROL_FD, &result, sizeof result, MSG_NOSIGNAL);
    _exit(0);
}
