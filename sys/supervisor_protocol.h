/* How process.c and supervisor.c talk. Both ends are the same program. */
#ifndef SYS_SUPERVISOR_PROTOCOL_H
#define SYS_SUPERVISOR_PROTOCOL_H

#include "sys/process.h"

enum {
    /* A socket. The process_result comes back on it, and closing it ends the command. */
    CONTROL_FD = 3,
    /* A file: the header, then the folder, the command and each variable, each ending in NUL. */
    REQUEST_FD = 4,
    PASSED_FDS = 5
};

struct request_header {
    struct process_limits limits;
    bool through_shell;
};

#endif
