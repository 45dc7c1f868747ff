#include "sys/process.h"

#include "core/memory.h"
#include "sys/clock.h"
#include "sys/interrupt.h"
#include "sys/supervisor_protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MS = 100, GRACE_SECONDS = 20, PIPE_BYTES = 1 << 20 };

/* By the number that each has in the supervisor. -1 where an end is closed or does not exist. */
struct channels {
    int ours[PASSED_FDS];
    int theirs[PASSED_FDS];
};

bool process_needs_shell(const char *command)
{
    command += strspn(command, " \t");
    bool sets_variable = strcspn(command, "=") < strcspn(command, " \t");
    return sets_variable || strpbrk(command, "|&;<>()$`\\\"'*?[]{}#~!\n");
}

static void close_fd(int *fd)
{
    if (*fd >= 0) {
        close(*fd);
        *fd = -1;
    }
}

static void close_all(int *fds)
{
    for (int i = 0; i < PASSED_FDS; i++) {
        close_fd(&fds[i]);
    }
}

/* Takes `fd` above the numbers that it will be given, so that no dup2 overwrites another's source.
 */
static int lifted(int fd)
{
    int high = fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, PASSED_FDS);
    close_fd(&fd);
    return high;
}

static int file_holding(const void *bytes, size_t size)
{
    int fd = memfd_create("abbench", MFD_CLOEXEC);
    if (fd >= 0 && pwrite(fd, bytes, size, 0) != (ssize_t)size) {
        close_fd(&fd);
    }
    return fd;
}

static int request_file(const struct process_request *request)
{
    char *bytes = NULL;
    size_t size = 0;
    struct request_header header;
    memset(&header, 0, sizeof header);
    header.limits = request->limits;
    header.through_shell = request->through_shell;
    FILE *out = require_memory(open_memstream(&bytes, &size));
    fwrite(&header, sizeof header, 1, out);
    fprintf(out, "%s%c%s%c", request->folder, '\0', request->command, '\0');
    for (char *const *variable = request->environment; *variable; variable++) {
        fprintf(out, "%s%c", *variable, '\0');
    }
    fclose(out);
    int fd = file_holding(bytes, size);
    free(bytes);
    return fd;
}

static bool open_channels(struct channels *channels, const struct process_request *request)
{
    memset(channels, -1, sizeof *channels);
    channels->theirs[STDIN_FILENO] =
        lifted(request->input ? file_holding(request->input, request->input_size)
                              : open("/dev/null", O_RDONLY | O_CLOEXEC));
    channels->theirs[REQUEST_FD] = lifted(request_file(request));
    bool opened = channels->theirs[STDIN_FILENO] >= 0 && channels->theirs[REQUEST_FD] >= 0;
    for (int number = STDOUT_FILENO; number <= CONTROL_FD && opened; number++) {
        int ends[2] = {-1, -1};
        if (number == CONTROL_FD) {
            socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
        } else if (pipe2(ends, O_CLOEXEC) == 0) {
            fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES); /* so that the command seldom waits for us */
            fchmod(ends[1], 0622); /* so that another user can open it as /dev/stdout */
        }
        channels->ours[number] = ends[0];
        channels->theirs[number] = lifted(ends[1]);
        opened = channels->theirs[number] >= 0;
    }
    return opened;
}

/* Returns an errno value. */
static int start_supervisor(pid_t *pid, const struct process_request *request, const int *fds)
{
    static char *const this_program[] = {"/proc/self/exe", SUPERVISOR_ARGUMENT, NULL};
    char *const *words = request->launcher ? request->launcher : this_program;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t every_signal;
    sigset_t no_signal;
    sigfillset(&every_signal);
    sigemptyset(&no_signal);
    posix_spawn_file_actions_init(&actions);
    for (int number = 0; number < PASSED_FDS; number++) {
        posix_spawn_file_actions_adddup2(&actions, fds[number], number);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, PASSED_FDS);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &every_signal);
    posix_spawnattr_setsigmask(&attributes, &no_signal);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    int code = posix_spawn(pid, words[0], &actions, &attributes, words,
                           request->launcher ? request->launcher_environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static void read_output(int *fd, enum stream stream, struct capture *capture)
{
    char bytes[1 << 16];
    ssize_t count = read(*fd, bytes, sizeof bytes);
    if (count > 0) {
        capture_add(capture, stream, bytes, (size_t)count);
    } else if (count == 0 || errno != EINTR) {
        close_fd(fd);
    }
}

/* What is in the pipes now, and no more: a process that escaped could write for ever. */
static void drain(int *fds, struct capture *capture)
{
    for (int stream = 0; stream < STREAMS; stream++) {
        int *fd = &fds[STDOUT_FILENO + stream];
        fcntl(*fd, F_SETFL, O_NONBLOCK);
        for (int reads = 0; *fd >= 0 && reads <= PIPE_BYTES >> 16; reads++) {
            read_output(fd, stream, capture);
        }
    }
}

/* False if the supervisor gave none. */
static bool await_result(struct process_result *result, int *fds, double seconds,
                         struct capture *capture)
{
    int64_t started = clock_ns();
    *result = (struct process_result){.end = PROCESS_LOST};
    for (;;) {
        struct pollfd watched[] = {{fds[STDOUT_FILENO], POLLIN, 0},
                                   {fds[STDERR_FILENO], POLLIN, 0},
                                   {fds[CONTROL_FD], POLLIN, 0}};
        poll(watched, COUNT_OF(watched), POLL_MS);
        for (int stream = 0; stream < STREAMS; stream++) {
            if (watched[stream].revents) {
                read_output(&fds[STDOUT_FILENO + stream], stream, capture);
            }
        }
        if (watched[STREAMS].revents) {
            struct process_result sent;
            bool received = recv(fds[CONTROL_FD], &sent, sizeof sent, MSG_WAITALL) == sizeof sent;
            *result = received ? sent : *result;
            return received;
        }
        if (interrupt_requested()) {
            shutdown(fds[CONTROL_FD], SHUT_WR);
        }
        if (seconds > 0 && seconds_since(started) > seconds + GRACE_SECONDS) {
            result->end = PROCESS_TIMED_OUT;
            return false;
        }
    }
}

int process_run(struct process_result *result, const struct process_request *request,
                struct capture *capture, struct error *error)
{
    struct channels channels;
    pid_t supervisor = 0;
    int code = open_channels(&channels, request)
                   ? start_supervisor(&supervisor, request, channels.theirs)
                   : errno;
    close_all(channels.theirs);
    if (supervisor > 0 && code == 0) {
        if (!await_result(result, channels.ours, request->limits.seconds, capture)) {
            kill(-supervisor, SIGKILL);
        }
        waitpid(supervisor, NULL, 0);
        drain(channels.ours, capture);
    }
    close_all(channels.ours);
    return code == 0 ? 0 : fail(error, "cannot start a process: %s", strerror(code));
}
