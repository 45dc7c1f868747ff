/* The process that enforces one command's limits, and ends whatever the command leaves behind. */
#include "core/memory.h"
#include "sys/clock.h"
#include "sys/process_table.h"
#include "sys/stopwatch.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LIMIT_CHECK_MS = 100 };

static struct supervised_command read_request(void)
{
    off_t size = lseek(REQUEST_FD, 0, SEEK_END);
    char *bytes = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_PRIVATE, REQUEST_FD, 0);
    if (bytes == MAP_FAILED) {
        stopwatch_die(SUPERVISOR_ARGUMENT " is for abbench's own use");
    }
    close(REQUEST_FD);
    struct supervised_command command = {0};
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

/* Like waitpid() without waiting. An orphan's use of the machine is the command's too. */
static pid_t reap(struct process_result *orphans, pid_t stopwatch)
{
    struct rusage usage;
    pid_t reaped = wait4(-1, NULL, WNOHANG, &usage);
    if (reaped > 0 && reaped != stopwatch) {
        stopwatch_add_usage(orphans, &usage);
    }
    return reaped;
}

/* PROCESS_EXITED while all is well. */
static enum process_end broken_limit(const struct process_limits *limits, double elapsed)
{
    struct process_usage usage = {0};
    if (getpid() == 1) {
        usage = process_usage_of_others();
    }
    if (limits->seconds > 0 && elapsed >= limits->seconds) {
        return PROCESS_TIMED_OUT;
    }
    if (limits->memory_bytes && usage.memory_bytes > limits->memory_bytes) {
        return PROCESS_OUT_OF_MEMORY;
    }
    bool too_many = limits->processes && usage.threads > limits->processes + 1 /* the stopwatch */;
    return too_many ? PROCESS_TOO_MANY : PROCESS_EXITED;
}

/* PROCESS_EXITED if the stopwatch ended by itself, and else why the command must be ended. */
static enum process_end await_end(struct process_result *orphans, pid_t stopwatch, int signals,
                                  const struct process_limits *limits)
{
    const int64_t began = clock_ns();
    enum process_end end = PROCESS_EXITED;
    while (end == PROCESS_EXITED) {
        double left_ms = 1e3 * (limits->seconds - seconds_since(began));
        bool due_soon = limits->seconds > 0 && left_ms < LIMIT_CHECK_MS;
        struct pollfd watched[] = {{signals, POLLIN, 0}, {CONTROL_FD, POLLIN, 0}};
        poll(watched, COUNT_OF(watched),
             !due_soon     ? LIMIT_CHECK_MS
             : left_ms > 0 ? (int)left_ms + 1
                           : 0);
        struct signalfd_siginfo caught;
        if (watched[1].revents ||
            (read(signals, &caught, sizeof caught) > 0 && caught.ssi_signo != SIGCHLD)) {
            return PROCESS_INTERRUPTED;
        }
        for (pid_t reaped; (reaped = reap(orphans, stopwatch)) > 0;) {
            if (reaped == stopwatch) {
                return PROCESS_EXITED;
            }
        }
        end = broken_limit(limits, seconds_since(began));
    }
    return end;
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
static void end_descendants(struct process_result *orphans, pid_t stopwatch)
{
    for (pid_t reaped; (reaped = reap(orphans, stopwatch)) >= 0;) {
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

_Noreturn void supervisor_main(void)
{
    struct supervised_command command = read_request();
    int signals = watch_signals();
    struct process_result *result =
        mmap(NULL, sizeof *result, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    /* Keeps the command from tracing this process or the stopwatch to forge a result. */
    prctl(PR_SET_DUMPABLE, 0);
    pid_t stopwatch = signals < 0 || result == MAP_FAILED ? -1 : fork();
    if (stopwatch < 0) {
        stopwatch_die("cannot supervise a command");
    }
    if (stopwatch == 0) {
        stopwatch_run(&command, result);
    }
    struct process_result orphans = {0};
    enum process_end end = await_end(&orphans, stopwatch, signals, &command.header.limits);
    end_descendants(&orphans, stopwatch);

    result->end = end == PROCESS_EXITED ? result->end : end;
    result->cpu_ns += orphans.cpu_ns;
    result->peak_bytes =
        orphans.peak_bytes > result->peak_bytes ? orphans.peak_bytes : result->peak_bytes;
    send(CONTROL_FD, result, sizeof *result, MSG_NOSIGNAL);
    _exit(0);
}
