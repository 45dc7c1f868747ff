/*
 * Running a command with a deadline, and timing it.
 *
 * Each command gets a supervisor: this program, started afresh, and inside the sandbox if there is
 * one. So neither the sandbox's start-up nor this process's memory is charged to the command, and
 * its whole tree ends even if this process is killed.
 */
#ifndef SYS_PROCESS_H
#define SYS_PROCESS_H

#include "core/error.h"
#include "sys/capture.h"

#define SUPERVISOR_ARGUMENT "--internal-supervise"

/* 0 is no limit. Memory and processes are limited only inside a PID namespace. */
struct process_limits {
    double seconds;
    uint64_t memory_bytes;
    unsigned processes;
    unsigned user; /* to become, and its group */
};

struct process_request {
    const char *command;
    bool through_shell; /* else it is split at spaces, unless that finds no program */
    char *const *environment;
    const char *folder;
    const void *input; /* stdin; NULL for /dev/null */
    size_t input_size;
    struct process_limits limits;
    /* What starts the supervisor, and its environment. NULL for this program alone. */
    char *const *launcher;
    char *const *launcher_environment;
};

enum process_end {
    PROCESS_LOST, /* the supervisor or its launcher failed */
    PROCESS_EXITED,
    PROCESS_SIGNALLED,
    PROCESS_TIMED_OUT,
    PROCESS_OUT_OF_MEMORY,
    PROCESS_TOO_MANY,
    PROCESS_INTERRUPTED
};

struct process_result {
    enum process_end end;
    int code; /* the exit status or the signal */
    int64_t wall_ns;
    int64_t cpu_ns;     /* user and system, of the whole tree */
    int64_t peak_bytes; /* resident, of its largest process */
};

/* Whether the command uses anything but words and spaces. */
bool process_needs_shell(const char *command);

/* Fails only if nothing could be started. Finish the capture afterwards. */
int process_run(struct process_result *result, const struct process_request *request,
                struct capture *capture, struct error *error);

/* What main() does when given SUPERVISOR_ARGUMENT. */
_Noreturn void supervisor_main(void);

#endif
